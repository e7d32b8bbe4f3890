#pragma once

#include "core/io/block_reader.h"
#include "logparse/lexer/log_record.h"
#include "logparse/lexer/token.h"

namespace gclens {

class LexerRuleTable;

struct TokenBlock {
    struct UnrecognisedLine {
        std::uint32_t index;
        bool mayContainPause;
    };

    /// A line that has tokens.
    struct ScannedLine {
        std::string_view text;
        const char* jvmTextStart; ///< May be null.
        std::uint32_t tokenEndIndex;
        bool isProvisional;

        std::string_view getPrefix() const
        {
            return jvmTextStart ? std::string_view(text.data(), jvmTextStart) : text;
        }
    };

    std::vector<Token> tokens;
    std::vector<ScannedLine> lines = {};
    bool extractsDetails = false; ///< See LexerState::extractsDetails.
    std::vector<UnrecognisedLine> unrecognisedLines;
    LogRecordStart lastRecordStart; ///< Of the application's record that the next block may continue.
    std::uint32_t lineCount = 0;
    std::uint32_t nonGcLineCount = 0;
    std::uint32_t overlongLineCount = 0; ///< Also included in `nonGcLineCount`.
};

struct ScanSummary {
    bool hasJvmOutput = false; ///< It may be malformed.
    std::size_t tokenCount = 0;
    std::size_t unrecognisedLineCount = 0;
};

/// Scans the lines of `text` and discards the tokens. The envelope stage uses it to test a decoding.
ScanSummary summarizeText(const LexerRuleTable& rules, std::string_view text);

/// The first parsing stage. It keeps no state between lines, so blocks can be scanned in any order.
class Lexer {
public:
    /// May modify the text of `block`. The tokens in `result` point into that text.
    void scanBlock(const LexerRuleTable& rules, TextBlock& block, TokenBlock& result);
};

} // namespace gclens
