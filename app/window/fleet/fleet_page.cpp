#include "app/window/fleet/fleet_page.h"

#include "app/window/fleet/fleet_charts_panel.h"
#include "app/window/fleet/fleet_table.h"
#include "app/window/widgets/styling.h"
#include "charts/theme.h"
#include "core/formatting.h"

#include <QBoxLayout>
#include <QPushButton>
#include <QScrollBar>
#include <QSplitter>
#include <QTextBrowser>

namespace gclens {
namespace {

void writeOutlierList(QTextDocument& document, const Fleet& fleet, const Theme& theme)
{
    constexpr std::size_t maxListedCount = 30; // The layout of more would block the GUI thread.
    QTextCursor cursor(&document);
    cursor.beginEditBlock();
    const auto appendBlock = [&](const QString& text, const QTextCharFormat& format, int topMargin) {
        QTextBlockFormat blockFormat;
        blockFormat.setTopMargin(topMargin);
        if (!cursor.atStart())
            cursor.insertBlock(blockFormat);
        cursor.insertText(text, format);
    };
    QTextCharFormat headingFormat;
    headingFormat.setFontWeight(QFont::Bold);
    QTextCharFormat mutedFormat;
    mutedFormat.setForeground(theme.getMutedTextColor());
    appendBlock(FleetPage::tr("Outliers"), headingFormat, 0);
    for (std::size_t index = 0; index < std::min(fleet.outlierCount, maxListedCount); ++index) {
        QTextCharFormat linkFormat = headingFormat;
        linkFormat.setAnchor(true);
        linkFormat.setAnchorHref(QString::number(index));
        linkFormat.setForeground(theme.getColor(PaletteColor::Blue));
        appendBlock(toQString(sanitizeText(fleet.jvms[index].getName())), linkFormat, 10);
        for (const std::string& reason : fleet.jvms[index].reasons)
            appendBlock(toQString(sanitizeText(reason)), {}, 4);
    }
    if (fleet.outlierCount > maxListedCount)
        appendBlock(FleetPage::tr("The table has %1 more.").arg(fleet.outlierCount - maxListedCount),
                    mutedFormat, 10);
    if (fleet.outlierCount == 0)
        appendBlock(FleetPage::tr("None. An outlier has a finding that few other JVMs have, or a metric far "
                                  "from the median of the fleet."),
                    mutedFormat, 10);
    cursor.endEditBlock();
}

} // namespace

FleetPage::FleetPage(std::shared_ptr<const Fleet> fleet, Appearance appearance, QWidget* parent)
    : QWidget(parent)
    , m_appearance(appearance)
    , m_verdictLabel(makePlainLabel({}, fontScale::title, true))

    , m_compareButton(new QPushButton)
    , m_table(new FleetTable)
    , m_outlierList(new QTextBrowser)
    , m_charts(new FleetChartsPanel(appearance))
{
    m_verdictLabel->setObjectName(QStringLiteral("fleetVerdict"));
    m_verdictLabel->setWordWrap(true);
    m_verdictLabel->setMinimumWidth(1);
    QLabel* hintLabel = makeParagraphLabel(tr("Click a JVM to open it. Drag in a chart to zoom."));
    hintLabel->setForegroundRole(QPalette::PlaceholderText);
    m_compareButton->setObjectName(QStringLiteral("fleetCompare"));
    m_compareButton->setToolTip(tr("Ctrl+click two rows to compare them with each other"));
    m_outlierList->setObjectName(QStringLiteral("fleetOutliers"));
    m_outlierList->setAccessibleName(tr("Outliers"));
    m_outlierList->setOpenLinks(false);
    m_outlierList->setFrameShape(QFrame::NoFrame);
    m_outlierList->document()->setDocumentMargin(12);
    m_table->setAppearance(appearance);
    setFocusProxy(m_table);

    auto* titleLayout = new QVBoxLayout;
    titleLayout->setSpacing(2);
    titleLayout->addWidget(m_verdictLabel);
    titleLayout->addWidget(hintLabel);
    auto* headerLayout = new QHBoxLayout;
    headerLayout->setContentsMargins(12, 10, 12, 10);
    headerLayout->addLayout(titleLayout, 1);
    headerLayout->addWidget(m_compareButton);
    const auto makeSplitter
        = [](Qt::Orientation orientation, QWidget* first, QWidget* second, const QList<int>& sizes) {
              auto* splitter = new QSplitter(orientation);
              splitter->addWidget(first);
              splitter->addWidget(second);
              splitter->setSizes(sizes);
              return splitter;
          };
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(headerLayout);
    layout->addWidget(makeSeparator(Qt::Horizontal));
    layout->addWidget(makeSplitter(Qt::Vertical,
                                   makeSplitter(Qt::Horizontal, m_table, m_outlierList, {7500, 2500}),
                                   m_charts, {4900, 5100}),
                      1);

    connect(m_table, &FleetTable::jvmActivated, this, &FleetPage::jvmActivated);
    connect(m_charts, &FleetChartsPanel::jvmActivated, this, &FleetPage::jvmActivated);
    connect(m_outlierList, &QTextBrowser::anchorClicked, this,
            [this](const QUrl& url) { emit jvmActivated(url.toString().toUInt()); });
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &FleetPage::updateSelection);
    connect(m_compareButton, &QPushButton::clicked, this, &FleetPage::requestComparison);
    setFleet(std::move(fleet));
}

void FleetPage::setFleet(std::shared_ptr<const Fleet> fleet)
{
    m_fleet = std::move(fleet);
    m_table->showFleet(m_fleet);
    m_charts->setFleet(m_fleet);
    updateTexts();
    updateSelection();
}

void FleetPage::setAppearance(Appearance appearance)
{
    m_appearance = appearance;
    m_table->setAppearance(appearance);
    m_charts->setAppearance(appearance);
    updateTexts();
}

std::size_t FleetPage::getSelectedJvm() const
{
    const std::vector<std::size_t> jvmIndexes = m_table->getSelectedJvms();
    return jvmIndexes.empty() ? 0 : jvmIndexes.back();
}

void FleetPage::updateTexts()
{
    const QString verdict = toQString(sanitizeText(m_fleet->verdict));
    m_verdictLabel->setText(std::ranges::any_of(m_fleet->jvms, &FleetMember::hasPendingArtifacts)
                                ? tr("Analysing the other files… By the GC logs: %1").arg(verdict)
                                : verdict);
    const int scrollPosition = m_outlierList->verticalScrollBar()->value();
    m_outlierList->clear();
    writeOutlierList(*m_outlierList->document(), *m_fleet, Theme(m_appearance));
    m_outlierList->moveCursor(QTextCursor::Start);
    m_outlierList->verticalScrollBar()->setValue(scrollPosition);
}

void FleetPage::updateSelection()
{
    const std::vector<std::size_t> jvmIndexes = m_table->getSelectedJvms();
    const bool isSingle = jvmIndexes.size() == 1;
    m_charts->setSelectedJvm(isSingle ? std::optional(jvmIndexes.front()) : std::nullopt);
    m_compareButton->setText(jvmIndexes.size() >= 2 ? tr("Compare the &two JVMs")
                                                    : tr("Compare with a &typical JVM"));
    m_compareButton->setEnabled(jvmIndexes.size() == 2
                                || (isSingle && jvmIndexes.front() != m_fleet->typicalJvmIndex));
}

void FleetPage::requestComparison()
{
    const auto makeSide = [this](std::size_t jvmIndex) {
        const FleetMember& jvm = m_fleet->jvms[jvmIndex];
        return ComparePage::Side{toQString(jvm.getName()), {m_fleet, &jvm.analysis->view}, m_fleet->goals};
    };
    const std::vector<std::size_t> jvmIndexes = m_table->getSelectedJvms();
    emit comparisonRequested(makeSide(jvmIndexes.size() == 2 ? jvmIndexes.front() : m_fleet->typicalJvmIndex),
                             makeSide(jvmIndexes.back()));
}

} // namespace gclens
