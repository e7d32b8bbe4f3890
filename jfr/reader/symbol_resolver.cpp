#include "jfr/reader/symbol_resolver.h"

#include "jfr/limits.h"

#include <fmt/format.h>

#include <algorithm>

namespace gclens::jfr {
namespace {

std::string readClassName(const Value& type)
{
    return formatClassName(type.getField("name").toText());
}

std::string readThreadName(const Value& thread)
{
    if (std::string name = thread.getField("javaName").toText(); !name.empty())
        return name;
    return thread.getField("virtual").toInteger() == 1 ? "[virtual threads]"
                                                       : thread.getField("osName").toText();
}

/// Returns "Cache.ENTRIES -> java.util.ArrayList.elementData -> java.lang.Object[]": the holders of `object`,
/// from the GC root. The result is empty unless the recording has path-to-gc-roots.
std::string readReferenceChain(const Value& object)
{
    constexpr int maxReferenceCount = 256; // The JVM records at most 200. The limit ends a cycle.
    constexpr std::string_view classPrefix = "Class Name: ";
    std::vector<std::string> holders;
    Value reference = object.getField("referrer");
    for (int count = 0; count < maxReferenceCount && !reference.isNull(); ++count) {
        const Value holder = reference.getField("object");
        std::string name = readClassName(holder.getField("type"));
        if (const std::string description
            = name == "java.lang.Class" ? holder.getField("description").toText() : "";
            description.starts_with(classPrefix))
            name = formatClassName(description.substr(classPrefix.size()));
        if (const std::string field = reference.getField("field.name").toText(); !field.empty())
            name += '.' + field;
        if (!name.empty() && !std::ranges::contains(holders, name)) // A linked list repeats its node.
            holders.push_back(std::move(name));
        // A static field is the root that a programmer can act on. The class loader holds its class.
        if (holder.getField("type.name").toText() == "java/lang/Class")
            break;
        reference = holder.getField("referrer");
    }
    constexpr std::ptrdiff_t keptCountPerEnd = 4;
    if (std::ssize(holders) > 2 * keptCountPerEnd + 1)
        holders.insert(holders.erase(holders.begin() + keptCountPerEnd, holders.end() - keptCountPerEnd),
                       "...");
    return fmt::to_string(fmt::join(holders.rbegin(), holders.rend(), " -> "));
}

} // namespace

std::string formatClassName(std::string_view name)
{
    static constexpr std::pair<std::string_view, std::string_view> primitives[]
        = {{"B", "byte"}, {"C", "char"}, {"D", "double"}, {"F", "float"},
           {"I", "int"},  {"J", "long"}, {"S", "short"},  {"Z", "boolean"}};
    const std::size_t dimensionCount = std::min(name.find_first_not_of('['), name.size());
    name.remove_prefix(dimensionCount);
    if (dimensionCount > 0 && name.size() > 1 && name.starts_with('L') && name.ends_with(';')) {
        name = name.substr(1, name.size() - 2);
    } else if (dimensionCount > 0) {
        for (const auto& [descriptor, primitiveName] : primitives)
            name = name == descriptor ? primitiveName : name;
    }
    // Main$$Lambda$14/0x0000000800c03000, java/lang/invoke/LambdaForm$MH+0x00007f3c/1831932724
    constexpr std::string_view lambdaInfix = "$$Lambda";
    if (const std::size_t offset = name.find(lambdaInfix); offset != std::string_view::npos)
        name = name.substr(0, offset + lambdaInfix.size());
    // async-profiler gives a native frame a library such as libstdc++.so.6 as its class.
    const auto suffix = std::ranges::adjacent_find(name, [](char first, char second) {
        return (first == '/' || first == '+') && second >= '0' && second <= '9';
    });
    std::string text(name.begin(), suffix);
    std::ranges::replace(text, '/', '.');
    for (std::size_t index = 0; index < dimensionCount; ++index)
        text += "[]";
    return text;
}

StringId SymbolResolver::resolveText(const Value& value)
{
    const auto [index, isNew] = m_textAddresses.insertKey({value.getAddress()});
    if (isNew) {
        const std::string_view typeName = value.getTypeName();
        m_texts.push_back(m_symbols.internString(typeName == "java.lang.Class"        ? readClassName(value)
                                                     : typeName == "java.lang.Thread" ? readThreadName(value)
                                                     : typeName == "jdk.types.OldObject"
                                                     ? readReferenceChain(value)
                                                     : value.toText()));
    }
    return m_texts[index];
}

StackId SymbolResolver::resolveStack(const Value& stackTrace)
{
    const auto [index, isNew] = m_stackAddresses.insertKey({stackTrace.getAddress()});
    if (isNew)
        m_stacks.push_back(readStack(stackTrace));
    return m_stacks[index];
}

StackId SymbolResolver::readStack(const Value& stackTrace)
{
    const auto [framesField, bytes] = stackTrace.findEncodedField("frames");
    if (!framesField || !framesField->isArray || framesField->isPooled)
        return StackId::None;
    // Frames are the bulk of the pools, so they are decoded without a Value for each field.
    const Field* methodField = nullptr;
    const Field* lineField = nullptr;
    const std::vector<Field>& fields = framesField->type->fields;
    for (const Field& field : fields) {
        methodField = field.name == "method" ? &field : methodField;
        lineField = field.name == "lineNumber" ? &field : lineField;
    }
    if (!methodField)
        return StackId::None;
    ByteReader reader(bytes);
    const std::size_t frameCount = reader.readCount();
    m_currentFrames.clear();
    while (m_currentFrames.size() < std::min(frameCount, maxFrameCount)) {
        std::uint64_t methodKey = 0;
        std::uint64_t lineNumber = 0;
        for (const Field& field : fields) {
            if (!field.isVarint) {
                skipField(reader, field);
                continue;
            }
            const std::uint64_t value = reader.readVarint();
            methodKey = &field == methodField ? value : methodKey;
            lineNumber = &field == lineField ? value : lineNumber;
        }
        m_currentFrames.push_back(
            resolveFrame(methodField->type, methodKey, static_cast<std::int32_t>(lineNumber)));
    }
    m_pools.countSkippedBytes(fields.size() + bytes.size() - reader.getRemainingSize());
    return m_symbols.internStack(
        m_currentFrames, frameCount > maxFrameCount || stackTrace.getField("truncated").toInteger() == 1);
}

FrameId SymbolResolver::resolveFrame(const Type* methodType, std::uint64_t methodKey, std::int32_t lineNumber)
{
    const auto [index, isNew] = m_frameKeys.insertKey({methodKey, static_cast<std::uint32_t>(lineNumber)});
    if (isNew) [[unlikely]] {
        const Value method = m_pools.findConstant(methodType, methodKey);
        const std::string className = readClassName(method.getField("type"));
        const std::string methodName = method.getField("name").toText();
        const std::string name = methodName.empty() ? "[unknown method]"
            : className.empty()                     ? methodName
                                                    : className + '.' + methodName;
        m_frames.push_back(m_symbols.internFrame({m_symbols.internString(name), lineNumber}));
    }
    return m_frames[index];
}

} // namespace gclens::jfr
