#include "app/report/html_renderer.h"
#include "app/report/text_renderer.h"

#include <gmock/gmock.h>

namespace gclens {
namespace {

using namespace testing;

Finding makeConsequenceFinding()
{
    return {.id = "example",
            .severity = Severity::Warning,
            .title = "Title",
            .detail = "Detail.",
            .recommendation = "Resize.",
            .flags = {"-Xms1g", "-Xmx1g"},
            .causedBy = "heap-leak",
            .evidence = {{"gc.log", {0, 7}}}};
}

TEST(TextRenderer, ConsequenceInListIsIndentedAndOmitsRecommendation)
{
    const auto renderFinding = [](FindingContext context) {
        return renderText({"", {{"", {layOutFinding(makeConsequenceFinding(), context)}}}});
    };
    EXPECT_EQ(renderFinding(FindingContext::List),
              "    Consequence: [warning] Title (example)\n"
              "      Detail.\n      Flags: -Xms1g -Xmx1g\n      Evidence: gc.log:7\n");
    EXPECT_EQ(renderFinding(FindingContext::Standalone),
              "[warning] Title (example)\n"
              "  Detail.\n  Recommendation: Resize.\n  Flags: -Xms1g -Xmx1g\n  Evidence: gc.log:7\n");
}

TEST(HtmlRenderer, RendersFindingPartsInOrder)
{
    const ReportFinding finding
        = layOutFinding(makeConsequenceFinding(), FindingContext::List, {{3, "Full GC", {"7: line"}}});
    EXPECT_THAT(renderHtml({"Report", {{"Findings", {finding}}}}, Theme(Appearance::Light)),
                ContainsRegex("<h2>Findings</h2>.*Consequence: .*warning</span> "
                              "Title.*Detail.*<b>Flags:</b>.*<pre>-Xms1g\n"
                              "-Xmx1g</pre>.*<b>Evidence:</b> gc.log:7.*Full GC.*<pre>7: line</pre>"));
}

TEST(HtmlRenderer, EscapesAndSanitizesEveryField)
{
    const std::string text = "<i>\"{{title}}&\33\xff";
    const ReportParagraph paragraph{text, text, ReportParagraph::Style::Normal, {text}, {{0, text, {text}}}};
    const Report report{
        text,
        {{text,
          {paragraph, ReportFinding{"id", Severity::Note, text}, TextTable{{text}, {{{text}}}},
           ReportImage{text, "<svg/>"}, ReportMetrics{{{text, text}}}}}},
        text};
    const std::string html = renderHtml(report, Theme(Appearance::Light));
    EXPECT_THAT(html, AllOf(Not(HasSubstr("<i>")), Not(HasSubstr("\33")), Not(HasSubstr("\xff"))));
    // The title occurs twice; 13 other fields contain `text`.
    EXPECT_EQ(QString::fromStdString(html).count(QStringLiteral("&lt;i&gt;&quot;{{title}}&amp;")), 15);
}

} // namespace
} // namespace gclens
