#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The value types of a heap dump. Sizes are bytes in the JVM's heap, not in the file.
namespace gclens::heapdump {

/// An object's address. 0 is null. Ids are not comparable between dumps.
using ObjectId = std::uint64_t;
/// Class objects come first; the other objects follow in file order.
using ObjectIndex = std::uint32_t;
/// An index in HeapHistogram::classes. It equals the ObjectIndex of the class object, if the dump has one.
using ClassIndex = std::uint32_t;

constexpr ObjectIndex noObject = std::numeric_limits<ObjectIndex>::max();
constexpr ClassIndex noClass = std::numeric_limits<ClassIndex>::max();

/// The enumerators have HPROF's type codes.
enum class ValueType : std::uint8_t { Object = 2, Boolean = 4, Char, Float, Double, Byte, Short, Int, Long };

/// Returns "int", or "java.lang.Object" for a reference.
std::string_view getTypeName(ValueType type);

constexpr std::uint32_t getValueSize(ValueType type, std::uint32_t referenceSize)
{
    return type == ValueType::Object ? referenceSize : 1U << (static_cast<unsigned>(type) & 3U);
}

/// The value of a field or of an array element.
struct Value {
    ValueType type = ValueType::Object;
    std::uint64_t bits = 0; ///< Zero-extended. An ObjectId for a reference.

    /// Sign-extends a byte, a short and an int. Valid for integral types and Boolean.
    constexpr std::int64_t toInteger() const
    {
        const bool isSigned = type >= ValueType::Byte;
        const std::uint32_t shift = isSigned ? 64 - 8 * getValueSize(type, 8) : 0;
        return static_cast<std::int64_t>(bits << shift) >> shift;
    }
    /// Valid for Float and Double.
    constexpr double toDouble() const
    {
        return type == ValueType::Float ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                                        : std::bit_cast<double>(bits);
    }
};

struct Field {
    std::string name;
    ValueType type = ValueType::Object;
};

struct StaticField {
    std::string name; ///< HotSpot adds "<resolved_references>" and "<init_lock>".
    Value value;
};

struct JavaClass {
    std::string name; ///< "java.util.HashMap$Node[]"
    ObjectId id = 0;
    ObjectIndex object = noObject; ///< noObject if the dump has no record of the class.
    ClassIndex superclass = noClass;
    ObjectId loaderId = 0; ///< 0 is the bootstrap class loader.
    ObjectId signersId = 0;
    ObjectId protectionDomainId = 0;
    std::optional<ValueType> elementType = std::nullopt; ///< Set for an array class.
    std::vector<Field> fields = {}; ///< Without inherited fields.
    std::vector<StaticField> staticFields = {};

    std::int64_t instanceSize = 0; ///< 0 for an array class.
    std::int64_t classObjectSize = 0; ///< Includes the static fields.
    std::int64_t instanceCount = 0; ///< Reachable or not. For java.lang.Class, it includes the class objects.
    std::int64_t shallowBytes = 0; ///< Of all instances.
};

/// Returns true for the classes of the JDK, and for primitive arrays.
bool isPlatformClassName(std::string_view name);
/// Returns "HashMap$Node" for "java.util.HashMap$Node".
std::string_view getSimpleClassName(std::string_view name);

/// The only field that is not a strong reference.
inline bool isReferentField(const JavaClass& declaringClass, std::string_view fieldName)
{
    return fieldName == "referent" && declaringClass.name == "java.lang.ref.Reference";
}

/// How the JVM laid out objects. The file does not state it; it is inferred from the addresses.
struct ObjectLayout {
    std::uint32_t headerSize = 12;
    std::uint32_t referenceSize = 4;
    std::uint32_t arrayHeaderSize = 16;
    std::uint32_t alignment = 8;
    bool fillsSuperclassGaps = true; ///< JDK 15 and later.
    bool isInferred = false; ///< False if the addresses fit no layout, so that this is the JVM's default.

    constexpr std::int64_t alignSize(std::int64_t size) const
    {
        return (size + alignment - 1) & -std::int64_t{alignment};
    }
    constexpr std::int64_t computeArraySize(ValueType elementType, std::int64_t length) const
    {
        const std::int64_t elementSize = getValueSize(elementType, referenceSize);
        return alignSize(((arrayHeaderSize + elementSize - 1) & -elementSize) + length * elementSize);
    }
};

enum class RootKind : std::uint8_t {
    Unknown,
    JniGlobal,
    JniLocal,
    LocalVariable,
    NativeStack,
    SystemClass,
    ThreadBlock,
    Monitor,
    Thread,
    Assumed, ///< In a truncated dump: a class, or an object to which nothing refers.
};

/// Returns "local variable", "JNI global" and so on.
std::string_view getRootKindName(RootKind kind);

struct GcRoot {
    ObjectIndex object = noObject;
    RootKind kind = RootKind::Unknown;
    std::optional<std::uint32_t> threadIndex = std::nullopt; ///< In ObjectGraph::getThreads().
    std::optional<std::uint32_t> frameIndex = std::nullopt; ///< In JavaThread::frames.
};

struct StackFrame {
    std::string method; ///< "java.lang.Thread.run"
    std::string sourceFile; ///< May be empty.
    std::optional<std::int32_t> lineNumber = std::nullopt;
    bool isNative = false;
    std::vector<ObjectIndex> locals = {}; ///< A dump has no variable names.
};

struct JavaThread {
    ObjectIndex object = noObject;
    std::string name; ///< Empty if the thread has none, as is usual for a virtual thread.
    std::vector<StackFrame> frames = {}; ///< Innermost first.
};

enum class Reachability : std::uint8_t {
    Strong,
    Weak, ///< Only through the referent of a soft, weak, phantom or final reference.
    Unreachable,
};

} // namespace gclens::heapdump
