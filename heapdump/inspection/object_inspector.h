#pragma once

#include "heapdump/inspection/collections.h"

#include <stop_token>

namespace gclens::heapdump {

/// Quotes and escapes as in Java source, so that the result is one line.
std::string quoteText(std::string_view text);
/// Returns "0x7ff0012a8".
std::string formatObjectId(ObjectId id);
/// Accepts hexadecimal with "0x", and decimal.
std::optional<ObjectId> parseObjectId(std::string_view text);
/// Returns noObject for a primitive, for null and for an id that is not in the dump.
ObjectIndex findReferencedObject(const ObjectGraph& graph, Value value);
/// Returns "strong", "weak" or "unreachable".
std::string_view getReachabilityName(Reachability reachability);
/// Returns "java.util.HashMap", or "class java.util.HashMap" for a class object.
std::string getObjectLabel(const ObjectGraph& graph, ObjectIndex object);
/// Returns "a local variable in Report.build, thread \"main\"", "JNI global" and so on.
std::string describeRoot(const ObjectGraph& graph, const GcRoot& root);

/// A field, an array element or an entry of a collection.
struct Member {
    std::string name; ///< A field name, or "[3]". Empty for an entry of a map.
    Value value;
    std::optional<Value> key = std::nullopt;
};

struct MemberPage {
    std::vector<Member> members;
    Count remainingCount = 0; ///< Unknown if there are more members, but their number is not stored.
};

/// Describes objects as a programmer sees them. Like ObjectReader, it is for one thread, and every function
/// throws InputError.
class ObjectInspector {
public:
    static constexpr std::size_t defaultTextLength = 200;

    /// `graph` must outlive the inspector.
    explicit ObjectInspector(const ObjectGraph& graph);

    ObjectReader& getReader() { return m_reader; }

    /// Returns the text of a String, a StringBuilder, a StringBuffer or a char[], or else nullopt.
    std::optional<std::string> readText(ObjectIndex object, std::size_t maxLength);
    /// Returns the value of a box or of an atomic number, or else nullopt.
    std::optional<Value> readBoxedValue(ObjectIndex object);
    /// Returns the length of an array or the size of a collection, or else an unknown value.
    Count readElementCount(ObjectIndex object);
    /// Returns a quoted string, a number, the name of an enum constant or of a thread, "size = 3" and so on;
    /// or "" for an object that has only fields.
    std::string summarizeObject(ObjectIndex object, std::size_t maxTextLength = defaultTextLength);
    /// Returns a primitive or "null" as in Java source, and otherwise summarizeObject() or the class and id.
    std::string describeValue(Value value);

    /// Returns true for an array and a collection.
    bool hasContents(ObjectIndex object);
    /// Returns true for a string, a box and an enum constant, which summarizeObject() describes fully.
    bool isScalar(ObjectIndex object);
    /// Visits the elements of an array, or the entries of a collection.
    void visitContents(ObjectIndex object, const EntryVisitor& visit);
    /// Returns the contents at the distinct `positions`, in that order. Throws Cancelled.
    std::vector<Member> readContentsAt(ObjectIndex object, std::span<const std::uint32_t> positions,
                                       const std::stop_token& stop);
    /// Returns the contents from `offset`. Throws Cancelled.
    MemberPage readContents(ObjectIndex object, std::size_t offset, std::size_t maxCount,
                            const std::stop_token& stop = {});
    /// Returns the elements of a primitive array whose rank by value is from `offset` to before `endOffset`.
    /// NaN comes last. Throws Cancelled.
    MemberPage readSortedElements(ObjectIndex array, bool isDescending, std::size_t offset,
                                  std::size_t endOffset, const std::stop_token& stop);
    /// The instance fields or, of a class object, the static fields.
    std::vector<Member> readFields(ObjectIndex object);

private:
    bool isInstanceOf(ObjectIndex object, std::string_view className) const;
    std::string summarizeArray(ObjectIndex array);

    const ObjectGraph& m_graph;
    ObjectReader m_reader;
};

} // namespace gclens::heapdump
