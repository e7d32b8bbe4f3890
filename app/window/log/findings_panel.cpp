#include "app/window/log/findings_panel.h"

#include "app/report/gc_report.h"
#include "app/window/widgets/flat_style.h"
#include "app/window/widgets/icons.h"
#include "app/window/widgets/report_text_view.h"
#include "app/window/widgets/styling.h"
#include "core/formatting.h"
#include "logparse/analysis/health.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QListWidget>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>

namespace gclens {
namespace {

constexpr int isConsequenceRole = Qt::UserRole;

/// Wraps the title of a finding. A root cause is bold, and its consequences are indented.
class FindingDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        // Reserve the scroll bar's width, so that its appearance does not change the heights.
        const QRect textRect = getTextRect({0, 0, option.widget->width(), 1000}, index);
        return {1,
                QFontMetrics(getFont(option, index))
                        .boundingRect(textRect, Qt::TextWordWrap, index.data().toString())
                        .height()
                    + 2 * verticalPadding};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const QRect panelRect = option.rect.adjusted(spacing::small, 0, -spacing::small, 0);
        if (option.state.testFlag(QStyle::State_Selected))
            drawRoundedPanel(*painter, panelRect, option.palette.highlight().color());
        else if (option.state.testFlag(QStyle::State_MouseOver))
            drawRoundedPanel(*painter, panelRect, option.palette.alternateBase().color());
        const QRect textRect = getTextRect(
            {option.rect.topLeft(), QSize(option.widget->width(), option.rect.height())}, index);
        index.data(Qt::DecorationRole)
            .value<QIcon>()
            .paint(painter, textRect.left() - iconSize - 6, textRect.top() - 1, iconSize, iconSize);
        painter->save();
        painter->setFont(getFont(option, index));
        painter->setPen(option.palette.text().color());
        painter->drawText(textRect, Qt::TextWordWrap, index.data().toString());
        painter->restore();
    }

private:
    static constexpr int verticalPadding = 6;
    static constexpr int iconSize = 16;

    static QRect getTextRect(const QRect& itemRect, const QModelIndex& index)
    {
        const int indent = index.data(isConsequenceRole).toBool() ? iconSize + 6 : 0;
        return itemRect.adjusted(spacing::large + iconSize + 6 + indent, verticalPadding, -iconSize,
                                 -verticalPadding);
    }

    static QFont getFont(const QStyleOptionViewItem& option, const QModelIndex& index)
    {
        QFont font = option.font;
        font.setBold(!index.data(isConsequenceRole).toBool());
        return font;
    }
};

} // namespace

FindingsPanel::FindingsPanel(const JvmFindings& findings, Qt::Orientation orientation)
    : m_findings(findings)
    , m_orientation(orientation)
    , m_list(new QListWidget)
    , m_separator(makeSeparator(orientation == Qt::Vertical ? Qt::Horizontal : Qt::Vertical))
    , m_detail(new ReportTextView(tr("Details of the selected finding")))
{
    m_list->setObjectName(QStringLiteral("findings"));
    m_list->setAccessibleName(tr("Findings, most severe first"));
    m_list->setItemDelegate(new FindingDelegate(m_list));
    m_list->setFrameShape(QFrame::NoFrame);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_list->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);

    m_list->viewport()->setAttribute(Qt::WA_Hover);
    m_detail->setObjectName(QStringLiteral("finding-detail"));
    setFocusProxy(m_list);

    setBackground(this, QPalette::Base);
    QBoxLayout* boxLayout = makeBoxLayout(orientation, this);
    QBoxLayout* listLayout = makeBoxLayout(Qt::Vertical);
    listLayout->setContentsMargins(0, spacing::small, 0, 0);
    listLayout->addWidget(m_list);
    boxLayout->addLayout(listLayout);
    boxLayout->addWidget(m_separator);
    boxLayout->addWidget(m_detail, 1);

    connect(m_list, &QListWidget::currentRowChanged, this, &FindingsPanel::showDetail);
    connect(m_detail, &ReportTextView::citationActivated, this, &FindingsPanel::eventRequested);
    const auto makeEmitter = [this](auto signal) {
        return [this, signal](const QModelIndex& index) {
            // A receiver can start an analysis, which replaces `m_diagnosis`.
            const auto row = static_cast<std::size_t>(index.row());
            emit(this->*signal)(Finding(m_diagnosis.findings[row]), m_diagnosis.origins[row].get());
        };
    };
    connect(m_list, &QListWidget::clicked, this, makeEmitter(&FindingsPanel::findingClicked));
    connect(m_list, &QListWidget::activated, this, makeEmitter(&FindingsPanel::findingActivated));
    connect(&m_findings, &JvmFindings::diagnosisChanged, this, &FindingsPanel::showDiagnosis);
    showDiagnosis();
}

void FindingsPanel::showDiagnosis()
{
    const int previousRow = m_list->currentRow();
    const int scrollPosition = m_detail->verticalScrollBar()->value();
    const QSignalBlocker signalBlocker(m_list);
    const JvmDiagnosis previous = std::exchange(m_diagnosis, m_findings.getDiagnosis());
    const JvmDiagnosis& diagnosis = m_diagnosis;
    m_list->clear();
    for (const Finding& finding : diagnosis.findings)
        (new QListWidgetItem(makeHealthIcon(toHealth(finding.severity)), toQString(finding.title), m_list))
            ->setData(isConsequenceRole, !finding.causedBy.empty());
    m_list->setHidden(diagnosis.findings.empty());
    m_separator->setHidden(diagnosis.findings.empty());
    updateListSize();
    m_list->setCurrentRow(0);
    for (std::size_t row = 0; previousRow > 0 && row < diagnosis.findings.size(); ++row) {
        const auto index = static_cast<std::size_t>(previousRow);
        if (diagnosis.findings[row].id == previous.findings[index].id
            && diagnosis.origins[row] == previous.origins[index])
            m_list->setCurrentRow(static_cast<int>(row));
    }
    showDetail(m_list->currentRow());
    m_detail->verticalScrollBar()->setValue(scrollPosition);
}

void FindingsPanel::resizeEvent(QResizeEvent* /*event*/)
{
    updateListSize();
}

void FindingsPanel::updateListSize()
{
    if (m_orientation == Qt::Horizontal)
        m_list->setFixedWidth(width() * 2 / 5);
    m_list->doItemsLayout();
    if (m_orientation == Qt::Vertical) {
        int contentHeight = spacing::small;
        for (int row = 0; row < m_list->count(); ++row)
            contentHeight += m_list->sizeHintForRow(row);
        m_list->setFixedHeight(std::min(contentHeight, height() * 2 / 5));
    }
}

void FindingsPanel::showDetail(int index)
{
    const JvmDiagnosis& diagnosis = m_diagnosis;
    const Document& document = *m_findings.getDocument();
    std::vector<ReportBlock> blocks;
    if (index >= 0) {
        Finding finding = diagnosis.findings[static_cast<std::size_t>(index)];
        for (Evidence& evidence : finding.evidence)
            evidence.sourceName = QFileInfo(toQString(evidence.sourceName)).fileName().toStdString();
        const bool isLogFinding = !diagnosis.origins[static_cast<std::size_t>(index)];
        blocks.append_range(
            layOutFinding(finding, FindingContext::Standalone,
                          isLogFinding ? citeEvents(document.log, finding) : std::vector<Citation>())
                .parts);
    } else if (!document.isLogReported()) {
        blocks.emplace_back(ReportParagraph{tr("No findings").toStdString(), diagnosis.verdict});
    } else {
        blocks.emplace_back(ReportParagraph{
            tr("No findings").toStdString(),
            tr("No rule detected a problem. The goals are a max pause of %1 and a GC overhead of "
               "%2; Analysis settings (Ctrl+L) changes them.")
                .arg(toQString(formatDuration(document.goals.maxPause)),
                     toQString(formatPercent(document.goals.maxGcOverheadRatio)))
                .toStdString()});
    }
    if (const std::optional<ReportParagraph> skippedChecks = layOutSkippedChecks(diagnosis))
        blocks.emplace_back(*skippedChecks);
    m_detail->showBlocks(std::move(blocks));
    m_detail->verticalScrollBar()->setValue(0);
}

} // namespace gclens
