#include "app/window/log/native_memory_view.h"

#include "app/report/native_memory_report.h"
#include "app/window/log/log_page.h"
#include "app/window/shell/stored_splitter.h"
#include "app/window/welcome/logging_help.h"
#include "app/window/widgets/styling.h"
#include "app/window/widgets/table_view.h"
#include "app/window/widgets/value_bar.h"
#include "charts/native_memory/native_memory_chart.h"
#include "charts/plot/readout_box.h"
#include "workspace/importers/native_memory_importer.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QMouseEvent>

namespace gclens {
namespace {

/// Shows the values of the snapshot under the pointer. A click on a legend entry hides or shows its series.
class NativeMemoryChartView : public QWidget {
public:
    NativeMemoryChartView(const nmt::UsageSeries& series, const nmt::JvmMemory& jvm)
        : m_labels(series.labels)
        , m_axis(series.labels)
        , m_panels(buildNativeMemoryPanels(series, jvm))
    {
        setObjectName(QStringLiteral("native-chart"));
        setAccessibleName(LogPage::tr("Committed memory by category"));
        setMouseTracking(true);
        setMinimumSize(320, 240);
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        m_options.appearance = getAppearance(palette());
        const Theme theme(m_options.appearance);
        const Timeline timeline = makeLayout();
        QPainter painter(this);
        painter.fillRect(rect(), theme.getBackgroundColor());
        std::optional<Crosshair> crosshair
            = m_pointer && timeline.hasTimeAxis() ? findCrosshairAt(timeline, *m_pointer) : std::nullopt;
        if (!crosshair) {
            timeline.draw(painter);
            return;
        }
        const double x = std::clamp(std::round(crosshair->x), 0.0, static_cast<double>(m_labels.size() - 1));
        timeline.draw(painter, Interval{x, x});
        drawReadoutBox(
            painter,
            {toQString(m_labels[static_cast<std::size_t>(x)]), {}, readValues(timeline, m_options, {x})},
            m_pointer.value_or(QPoint()), rect(), theme);
    }

    void mouseMoveEvent(QMouseEvent* event) override
    {
        m_pointer = event->pos();
        update();
    }

    void leaveEvent(QEvent* /*event*/) override
    {
        m_pointer.reset();
        update();
    }

    void mousePressEvent(QMouseEvent* event) override
    {
        const Timeline timeline = makeLayout();
        if (const LegendEntry* entry = timeline.findLegendEntryAt(event->pos())) {
            bool& isVisible = m_options.visibilityOverrides.try_emplace(entry->seriesId, true).first->second;
            isVisible = !isVisible;
            update();
        }
    }

private:
    Timeline makeLayout() const
    {
        return {m_panels, m_axis, m_options, font(), rect(), Timeline::Mode::View};
    }

    std::vector<std::string> m_labels;
    SnapshotAxis m_axis;
    TimelinePanels m_panels;
    ChartOptions m_options;
    std::optional<QPoint> m_pointer;
};

} // namespace

QWidget* createNativeMemoryView(const Artifact& artifact, const JvmInstance& jvm)
{
    const nmt::UsageSeries& series = dynamic_cast<const NativeMemoryArtifact&>(artifact).series;
    const nmt::JvmMemory memory = findJvmMemory(jvm);
    auto* totals = new ValueBar(fontScale::title);
    for (const ReportMetrics::Tile& tile : buildNativeMemoryMetrics(series, memory).tiles)
        totals->addColumn(toQString(tile.label), "native-total", toQString(tile.value))
            ->setText(toQString(tile.value));
    auto* table = new TableView(LogPage::tr("Categories"));
    table->setObjectName(QStringLiteral("native-categories"));
    table->showTable(buildNativeCategoryTable(series, Bytes(0)));
    table->horizontalHeader()->setSectionResizeMode(table->model()->columnCount() - 1, QHeaderView::Stretch);
    QLabel* caveat = makeParagraphLabel(toQString(buildNativeMemoryCaveat().text));
    caveat->setForegroundRole(QPalette::PlaceholderText);
    caveat->setContentsMargins(spacing::large, spacing::small, spacing::large, spacing::small);

    auto* view = new QWidget;
    QBoxLayout* columnLayout = makeBoxLayout(Qt::Vertical, view);
    columnLayout->addWidget(totals);
    columnLayout->addWidget(makeSeparator(Qt::Horizontal));
    columnLayout->addWidget(new StoredSplitter("native-panes", Qt::Horizontal,
                                               new NativeMemoryChartView(series, memory), table,
                                               {4600, 5400}),
                            1);
    columnLayout->addWidget(makeSeparator(Qt::Horizontal));
    columnLayout->addWidget(caveat);
    return view;
}

QWidget* createMissingNativeMemoryPage()
{
    return makeMissingArtifactPage(
        LogPage::tr("This input has no NMT summary"),
        {{LogPage::tr("Native Memory Tracking (NMT) shows the memory outside the heap, which can get a "
                      "container killed while the heap is half free. Start the JVM with:"),
          "-XX:NativeMemoryTracking=summary"},
         {LogPage::tr(
              "Then take several summaries, minutes apart, and open the file together with the GC log:"),
          "jcmd PID VM.native_memory summary >> nmt.txt"}});
}

} // namespace gclens
