#include "logparse/envelope/escapes.h"
#include "logparse/envelope/syntax_decoder.h"
#include "logparse/lexer/cursor.h"

#include <algorithm>

// time=2027-01-02T19:00:00.003Z pod=orders-7d9f msg="[0.003s][info][gc] Using G1"
namespace gclens::envelope {
namespace {

/// Returns true if all of `line` consists of pairs, and at least one value is quoted or is a message.
bool parseLogfmtLine(std::string_view line, std::uint64_t lineNumber, FieldList& fields)
{
    const auto isKeyCharacter = [](char c) { return c > ' ' && c != '=' && c != '"' && c != '['; };
    fields.truncateFields(0);
    bool hasMessage = false;
    for (Cursor cursor(line); !cursor.matchEndOfLine();) {
        const std::string_view key = cursor.takeWhile(isKeyCharacter);
        if (key.empty() || !cursor.skipLiteral('='))
            return false;
        Field& field = fields.addField({}, key, lineNumber);
        if (cursor.skipLiteral('"')) {
            const std::string_view rest = cursor.getRemainingText();
            cursor.advancePosition(std::min(readQuotedString(rest, field.value) + 1, rest.size()));
            hasMessage = true;
        } else {
            field.value = cursor.readWord();
            hasMessage |= field.role == FieldRole::Message;
        }
    }
    return hasMessage;
}

class LogfmtDecoder final : public LineDecoder {
    void decodeLine(std::string_view line) override
    {
        if (parseLogfmtLine(line, lineNumber, m_fields))
            writer.writeRecord(m_fields.getFields());
        else
            writer.writeLine(line, lineNumber);
    }

    FieldList m_fields;
};

} // namespace

DecoderPtr detectLogfmt(const Sample& sample)
{
    FieldList fields;
    std::size_t otherLineCount = 0;
    for (const std::string_view line : sample.lines) {
        if (!parseLogfmtLine(line, 0, fields) && 2 * ++otherLineCount >= sample.lines.size())
            return nullptr;
    }
    return sample.lines.empty() ? nullptr : std::make_unique<LogfmtDecoder>();
}

} // namespace gclens::envelope
