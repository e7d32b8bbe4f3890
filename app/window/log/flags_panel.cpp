#include "app/window/log/flags_panel.h"

#include "app/report/sizing_report.h"
#include "app/window/live/jvm_settings_view.h"
#include "app/window/widgets/code_line.h"
#include "app/window/widgets/report_text_view.h"
#include "app/window/widgets/styling.h"

#include <QBoxLayout>

namespace gclens {

FlagsPanel::FlagsPanel(QWidget* parent)
    : QWidget(parent)
    , m_proposedFlags(new CodeLine)
    , m_details(new ReportTextView(tr("Flag changes and current flags")))
    , m_settings(new JvmSettingsView)
{
    m_proposedFlags->setObjectName(QStringLiteral("proposed-flags"));
    m_details->setObjectName(QStringLiteral("flags"));
    setFocusProxy(m_details);
    QBoxLayout* headingLayout = makeBoxLayout(Qt::Vertical);
    headingLayout->setContentsMargins(spacing::large, spacing::large, spacing::large, 0);
    headingLayout->setSpacing(spacing::medium);
    headingLayout->addWidget(makePlainLabel(tr("Recommended flags"), fontScale::heading, true));
    headingLayout->addWidget(m_proposedFlags);
    QBoxLayout* columnLayout = makeBoxLayout(Qt::Vertical, this);
    columnLayout->addLayout(headingLayout);
    columnLayout->addWidget(m_details, 1);
    columnLayout->addWidget(m_settings, 3);
}

void FlagsPanel::showFlags(DocumentPtr document)
{
    if (document == m_document)
        return;
    m_document = std::move(document);
    QStringList flags;
    for (const std::string& flag : m_document->diagnosis.getRecommendedFlags())
        flags.append(toQString(flag));
    m_proposedFlags->setCode(flags.join(u' '));
    m_proposedFlags->setHidden(flags.isEmpty());

    TextTable changes = buildFlagTable(m_document->diagnosis);
    for (std::string previousReason; std::vector<TextTable::Cell>& row : changes.rows) {
        if (std::exchange(previousReason, row.back().text) == row.back().text)
            row.back().text = tr("As above").toStdString();
    }
    std::vector<ReportBlock> blocks{
        changes.rows.empty() ? ReportBlock(ReportParagraph{.text = changes.emptyMessage}) : changes};
    const bool hasSettings = m_settings->setJvm(m_document->getInstance());
    m_settings->setVisible(hasSettings);
    const int maxTextHeight = 3 * fontMetrics().height();
    m_details->setMaximumHeight(hasSettings && changes.rows.empty() ? maxTextHeight : QWIDGETSIZE_MAX);
    if (hasSettings) {
        m_details->showBlocks(std::move(blocks));
        return;
    }
    blocks.emplace_back(ReportParagraph{.text = tr("Flags in the log").toStdString(),
                                        .style = ReportParagraph::Style::Headline});
    if (const auto& runs = m_document->view.getRuns(); !runs.empty() && !runs.back()->jvm.flags.empty())
        blocks.emplace_back(ReportParagraph{.codeItems = runs.back()->jvm.flags});
    else
        blocks.emplace_back(ReportParagraph{
            .text = tr("The log does not list the JVM's flags. To see those of a running JVM, attach to it.")
                        .toStdString()});
    m_details->showBlocks(std::move(blocks));
}

} // namespace gclens
