#include "app/window/timeline/track_settings.h"

#include "app/window/timeline/track_editor.h"
#include "app/window/widgets/styling.h"

#include <QSettings>

namespace gclens::settings {
namespace {

QString makeTrackLayoutKey(const ChartData& charts)
{
    std::string_view inputType = toString(charts.getCollector());
    if (charts.getLog().events.size() == 0)
        inputType = "snapshot";
    else if (charts.hasTrackContent("process-cpu"))
        inputType = "live";
    else if (charts.hasTrackContent("counts"))
        inputType = "jstat";
    else if (inputType.empty())
        inputType = "unknown";
    return QStringLiteral("tracks/") + toQString(inputType).toLower();
}

} // namespace

// The value is a list of words such as "pauses:120:collapsed:toggled-scale". 0 is the automatic height.
std::optional<TrackLayout> getTrackLayout(const ChartData& charts)
{
    const QVariant value = QSettings().value(makeTrackLayoutKey(charts));
    if (!value.isValid())
        return std::nullopt;
    TrackLayout layout;
    for (const QString& word : value.toString().split(u' ', Qt::SkipEmptyParts)) {
        const QStringList fields = word.split(u':');
        TrackState track{.id = fields.front().toStdString(),
                         .height = std::clamp(fields.value(1).toInt(), 0, TrackEditor::maxTrackHeight),
                         .isCollapsed = fields.contains(u"collapsed"),
                         .isScaleToggled = fields.contains(u"toggled-scale")};
        if (!std::ranges::contains(layout, track.id, &TrackState::id))
            layout.push_back(std::move(track));
    }
    return layout;
}

void setTrackLayout(const ChartData& charts, const std::optional<TrackLayout>& layout)
{
    if (!layout) {
        QSettings().remove(makeTrackLayoutKey(charts));
        return;
    }
    QStringList words;
    for (const TrackState& track : *layout)
        words.append(toQString(track.id + ':' + std::to_string(track.height)
                               + (track.isCollapsed ? ":collapsed" : "")
                               + (track.isScaleToggled ? ":toggled-scale" : "")));
    QSettings().setValue(makeTrackLayoutKey(charts), words.join(u' '));
}

} // namespace gclens::settings
