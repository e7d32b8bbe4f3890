#include "logparse/envelope/json_layout.h"

#include "logparse/envelope/escapes.h"

#include <algorithm>

namespace gclens::envelope {

void JsonLayout::beginObject(const char* position, std::size_t firstFieldIndex)
{
    m_isValid = false;
    m_position = position;
    m_firstFieldIndex = firstFieldIndex;
    m_separatorCount = 0;
}

void JsonLayout::addValue(std::string_view text, bool isString)
{
    m_isValid = false;
    addSeparator(text.data(), isString);
    if (m_position)
        m_position = text.data() + text.size();
}

void JsonLayout::endObject(const char* end)
{
    addSeparator(end, false);
    m_isValid = std::exchange(m_position, nullptr) != nullptr;
}

void JsonLayout::addSeparator(const char* end, bool precedesString)
{
    constexpr std::ptrdiff_t maxSeparatorBytes = 1024;
    if (!m_position || end - m_position > maxSeparatorBytes) {
        abortLearning();
        return;
    }
    if (m_separators.size() == m_separatorCount)
        m_separators.emplace_back();
    Separator& separator = m_separators[m_separatorCount++];
    separator.text.assign(m_position, end);
    separator.lineEndCount = static_cast<std::uint64_t>(std::ranges::count(separator.text, '\n'));
    separator.precedesString = precedesString;
}

bool JsonLayout::readObject(Cursor& cursor, FieldList& fields, std::uint64_t& lineNumber) const
{
    if (!m_isValid || fields.size() != m_firstFieldIndex)
        return false;
    Cursor text = cursor;
    std::uint64_t currentLineNumber = lineNumber;
    for (const Separator* separator = m_separators.data(); text.skipLiteral(separator->text); ++separator) {
        currentLineNumber += separator->lineEndCount;
        if (separator == &m_separators[m_separatorCount - 1]) {
            cursor = text;
            lineNumber = currentLineNumber;
            return true;
        }
        Field& field = fields.restoreField();
        field.lineNumber = currentLineNumber;
        if (separator->precedesString) {
            text.advancePosition(readQuotedString(text.getRemainingText(), field.value));
        } else {
            field.value = text.takeWhile(isScalarCharacter);
            if (field.value.empty() || field.value == "null")
                break;
        }
    }
    fields.truncateFields(m_firstFieldIndex);
    return false;
}

} // namespace gclens::envelope
