#pragma once

#include "logparse/envelope/record.h"
#include "logparse/lexer/cursor.h"

namespace gclens::envelope {

constexpr bool isScalarCharacter(char c)
{
    return isDigit(c) || isLetter(c) || c == '.' || c == '-' || c == '+';
}

/// The text between the values of a JSON object. The records of an export usually differ only in their
/// values, so comparing this text replaces tokenizing it, at a third of the cost.
class JsonLayout {
public:
    /// Starts to learn the object at `position`. Its first field will have the index `firstFieldIndex`.
    void beginObject(const char* position, std::size_t firstFieldIndex);
    /// Call this for each field that is added. `text` is its value in the input, without quotes.
    void addValue(std::string_view text, bool isString);
    /// `end` is the position after the object.
    void endObject(const char* end);
    /// Stops learning, because the text has been replaced.
    void abortLearning() { m_position = nullptr; }
    /// Call this if the keys of the learned fields may have changed.
    void invalidate()
    {
        m_isValid = false;
        abortLearning();
    }

    /// If an object with this layout is at `cursor`, consumes it, appends its values to `fields`, advances
    /// `lineNumber` and returns true. The keys of `fields` must be those of the learned object.
    bool readObject(Cursor& cursor, FieldList& fields, std::uint64_t& lineNumber) const;

private:
    struct Separator {
        std::string text;
        std::uint64_t lineEndCount = 0;
        bool precedesString = false;
    };

    void addSeparator(const char* end, bool precedesString);

    std::vector<Separator> m_separators; // One before each value, and one after the last.
    std::size_t m_separatorCount = 0;
    std::size_t m_firstFieldIndex = 0;
    const char* m_position = nullptr; // The end of the last value. Null unless an object is being learned.
    bool m_isValid = false;
};

} // namespace gclens::envelope
