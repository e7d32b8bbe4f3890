#pragma once

#include "core/diagnosis/finding.h"

#include <variant>

// The content and structure of a report, independent of its source and of its output format. All strings are
// plain text that may come from the input, so a renderer must escape them.
namespace gclens {

struct TextTable {
    struct Cell {
        std::string text;
        std::optional<double> sortKey = std::nullopt; ///< If set, the cell is right-aligned.
    };

    std::vector<std::string> header; ///< May be empty.
    std::vector<std::vector<Cell>> rows = {};
    std::string emptyMessage = {};
};

/// A reference to one item of a finding's evidence.
struct Citation {
    std::uint32_t itemIndex = 0; ///< See Evidence::itemIndex.
    std::string caption;
    std::vector<std::string> quotedLines = {};
};

struct ReportParagraph {
    /// The label of a Summary is in a column beside its text.
    enum class Style : std::uint8_t { Normal, Muted, Warning, Headline, Summary };

    std::string label = {}; ///< For example, "Recommendation". May be empty.
    std::string text = {};
    Style style = Style::Normal;
    std::vector<std::string> codeItems = {}; ///< A renderer must not wrap a line within an item.
    std::vector<Citation> citations = {};
};

struct ReportFinding {
    std::string_view id;
    Severity severity = Severity::Note;
    std::string title;
    bool isConsequence = false; ///< It is indented below its root cause.
    std::vector<ReportParagraph> parts = {};
};

struct ReportImage {
    std::string title;
    std::string svg;
    double heightRatio = 1; ///< Its height divided by its width.
};

/// A few metrics in large type, side by side.
struct ReportMetrics {
    struct Tile {
        std::string label;
        std::string value;
        bool missesGoal = false;
    };

    std::vector<Tile> tiles;
};

using ReportBlock = std::variant<ReportParagraph, ReportFinding, TextTable, ReportImage, ReportMetrics>;

struct ReportSection {
    std::string title; ///< May be empty.
    std::vector<ReportBlock> blocks = {};
    bool startsNewPage = false;
};

struct Report {
    std::string title; ///< May be empty.
    std::vector<ReportSection> sections = {};
    std::string subtitle = {}; ///< Only for HTML and PDF.
};

/// In a list, a consequence follows its root cause and omits its own recommendation.
enum class FindingContext : std::uint8_t { List, Standalone };

/// Defines the parts of a finding, their labels and their order, for every renderer.
ReportFinding layOutFinding(const Finding& finding, FindingContext context,
                            std::vector<Citation> citations = {});

/// Returns nullopt if `diagnosis` skipped no check.
std::optional<ReportParagraph> layOutSkippedChecks(const Diagnosis& diagnosis);

} // namespace gclens
