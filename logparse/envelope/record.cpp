#include "logparse/envelope/record.h"

#include "logparse/formats/format_registry.h"
#include "logparse/lexer/cursor.h"
#include "logparse/lexer/lexer.h"

#include <algorithm>

#include <unordered_map>

namespace gclens::envelope {
namespace {

/// Maps "Pod Name", "podName" and "kubernetes_pod_name" to "podname".
std::string normalizeKey(std::string_view key)
{
    std::string result;
    for (const char c : key) {
        if (isLetter(c) || isDigit(c))
            result += static_cast<char>(c | 0x20);
    }
    for (const std::string_view prefix : {"kubernetes", "k8s"}) {
        if (result.starts_with(prefix))
            result.erase(0, prefix.size());
    }
    return result;
}

FieldRole findRole(const std::string& normalizedKey)
{
    using enum FieldRole;
    static const auto roles = [] {
        std::unordered_map<std::string_view, FieldRole> result;
        const auto addKeys = [&](FieldRole role, std::initializer_list<const char*> keys) {
            for (const char* key : keys)
                result.emplace(key, role);
        };
        addKeys(Message,
                {"message", "msg", "log", "textpayload", "raw", "line", "content", "body", "bodystringvalue",
                 "text", "logmessage", "logentry", "shortmessage", "eventoriginal"});
        addKeys(Time,
                {"time", "timestamp", "ts", "date", "datetime", "timegenerated", "timegeneratedutc",
                 "timeunixnano", "realtimetimestamp"});
        addKeys(Pod, {"pod", "podname"});
        addKeys(Container, {"container", "containername", "logstream", "logstreamname"});
        addKeys(ContainerId, {"containerid"});
        addKeys(Host, {"host", "hostname", "computer", "instance", "instanceid"});
        addKeys(File, {"file", "filename", "filepath", "source"});
        addKeys(Channel, {"stream"});
        addKeys(PartialTag, {"logtag", "p", "partialmessage", "containerpartialmessage"});
        addKeys(LastPartTag, {"partiallast", "containerpartiallast"});
        return result;
    }();
    const auto entry = roles.find(normalizedKey);
    return entry == roles.end() ? Unknown : entry->second;
}

} // namespace

FieldRole classifyKey(std::string_view parentKey, std::string_view key)
{
    constexpr std::size_t maxKeyBytes = 200;
    constexpr std::string_view elasticsearchSuffix = ".keyword";
    if (key.size() > maxKeyBytes || parentKey.size() > maxKeyBytes)
        return FieldRole::Unknown;
    if (key.ends_with(elasticsearchSuffix))
        key.remove_suffix(elasticsearchSuffix.size());
    if (const std::size_t dotOffset = key.rfind('.'); dotOffset != std::string_view::npos) {
        parentKey = key.substr(0, dotOffset);
        key.remove_prefix(dotOffset + 1);
    }
    const std::string parentName = normalizeKey(parentKey.substr(parentKey.rfind('.') + 1));
    const std::string name = normalizeKey(key);
    const FieldRole role = findRole(parentName + name);
    return role == FieldRole::Unknown ? findRole(name) : role;
}

bool containsJvmSyntax(std::string_view text)
{
    constexpr std::size_t minLength = 8; // Excludes words that are also column names, such as "Heap".
    constexpr std::size_t maxScannedBytes = 16'384;
    return text.size() >= minLength
        && summarizeText(getLexerRuleTable(), text.substr(0, maxScannedBytes)).hasJvmOutput;
}

void Field::setKey(std::string_view newParentKey, std::string_view newKey)
{
    if (key == newKey && parentKey == newParentKey)
        return;
    key = newKey;
    parentKey = newParentKey;
    const std::hash<std::string> computeHash;
    keyHash = computeHash(parentKey) * 31 + computeHash(key);
    role = classifyKey(parentKey, key);
}

Field& FieldList::addField(std::string_view parentKey, std::string_view key, std::uint64_t lineNumber)
{
    m_size = std::min(m_size + 1, maxFieldCount);
    if (m_fields.size() < m_size)
        m_fields.emplace_back();
    Field& field = m_fields[m_size - 1];
    field.setKey(parentKey, key);
    field.value.clear();
    field.lineNumber = lineNumber;
    return field;
}

void FieldList::truncateFields(std::size_t count)
{
    for (; m_size > count; --m_size) {
        if (std::string& value = m_fields[m_size - 1].value; value.capacity() > maxRetainedValueBytes)
            std::string().swap(value);
    }
}

} // namespace gclens::envelope
