#include "app/window/timeline/timeline_page.h"

#include "app/window/timeline/track_editor.h"
#include "app/window/timeline/track_settings.h"
#include "charts/minimap.h"

#include <QBoxLayout>
#include <QMenu>
#include <QPushButton>

namespace gclens {
namespace {

ChartView* makeTrackView(std::shared_ptr<const ChartData> charts, ChartOptions options)
{
    options.kind = ChartKind::Overview;
    options.tracks.emplace();
    return new ChartView(std::move(charts), std::move(options));
}

} // namespace

TimelinePage::TimelinePage(std::shared_ptr<const ChartData> charts, ChartOptions options, QWidget* parent)
    : QWidget(parent)
    , m_view(makeTrackView(std::move(charts), std::move(options)))
    , m_editor(new TrackEditor(*m_view))
    , m_minimap(new Minimap(*m_view))
{
    m_view->setObjectName(QStringLiteral("timeline"));
    m_view->setAccessibleName(tr("Timeline"));
    m_minimap->setObjectName(QStringLiteral("minimap"));
    auto* addButton = new QPushButton(tr("Add track"));
    addButton->setObjectName(QStringLiteral("addTrack"));
    addButton->setToolTip(tr("Add or remove tracks (Insert)"));
    auto* menu = new QMenu(addButton);
    menu->setObjectName(QStringLiteral("trackList"));
    addButton->setMenu(menu);

    setAutoFillBackground(true);
    setBackgroundRole(QPalette::Base);
    setFocusProxy(m_view);
    auto* toolRow = new QHBoxLayout;
    toolRow->setContentsMargins(6, 3, 8, 3);
    toolRow->setSpacing(8);
    toolRow->addWidget(m_minimap, 1);
    toolRow->addWidget(addButton, 0, Qt::AlignRight);
    auto* columnLayout = new QVBoxLayout(this);
    columnLayout->setContentsMargins({});
    columnLayout->setSpacing(0);
    columnLayout->addLayout(toolRow);
    columnLayout->addWidget(m_view, 1);

    connect(menu, &QMenu::aboutToShow, this, [this, menu] { m_editor->fillTrackListMenu(*menu); });
    connect(m_editor, &TrackEditor::trackListRequested, this, [this, addButton, menu] {
        m_editor->fillTrackListMenu(*menu); // For its width.
        menu->popup(
            addButton->mapToGlobal(addButton->rect().bottomRight() - QPoint(menu->sizeHint().width(), 0)));
    });
    connect(m_editor, &TrackEditor::layoutEdited, this, [this] {
        m_usesDefaultTracks = false;
        settings::setTrackLayout(m_view->getChartData(), m_view->getOptions().tracks);
        buildPendingTracks();
    });
    connect(m_editor, &TrackEditor::resetRequested, this, [this] {
        settings::setTrackLayout(m_view->getChartData(), std::nullopt);
        showStoredTracks();
    });
    // The collector of a followed log, and with it the layout, may become known only later.
    connect(m_view, &ChartView::dataChanged, this,
            [this] { m_usesDefaultTracks ? showStoredTracks() : buildPendingTracks(); });
    showStoredTracks();
}

void TimelinePage::showStoredTracks()
{
    const std::optional<TrackLayout> layout = settings::getTrackLayout(m_view->getChartData());
    m_usesDefaultTracks = !layout;
    if (const TrackLayout tracks = layout.value_or(m_view->getChartData().getDefaultTracks());
        tracks != m_view->getOptions().tracks)
        m_view->setTracks(tracks);
    m_minimap->setHidden(m_view->getChartData().getLog().events.size() == 0);
    buildPendingTracks();
}

/// Builds one track at a time, so that a slow one does not delay the display of those before it.
void TimelinePage::buildPendingTracks()
{
    m_buildTask.cancel();
    if (!m_view->hasPendingTracks())
        return;
    m_buildTask.start([charts = m_view->shareChartData(),
                       options = m_view->getOptions()](const std::stop_token& stop) {
        const std::vector<std::string> ids = charts->selectTrackIds(options);
        const auto pendingId
            = std::ranges::find_if(ids, [&](const std::string& id) { return !charts->findBuiltTrack(id); });
        if (pendingId != ids.end())
            charts->getTrack(*pendingId, stop);
        return std::monostate();
    });
}

void TimelinePage::addTrack(const std::string& id)
{
    m_editor->addTrack(id);
}

} // namespace gclens
