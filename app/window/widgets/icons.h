#pragma once

#include <QIcon>

namespace gclens {

enum class Health : std::uint8_t;

enum class IconShape : std::uint8_t {
    Open,
    Attach,
    Capture,
    Process,
    File,
    Group,
    Compare,
    Report,
    Search,
    Clock,
    Live,
    Copy,
    Check,
    Close,
    Help,
    Back,
    Forward,
    LeftPane,
    RightPane,
    BottomPane
};

// These icons are painted on demand, so they follow the application's palette and any device pixel ratio.

QIcon makeIcon(IconShape shape);
/// Both shape and colour encode `health`, so the icon does not depend on colour vision.
QIcon makeHealthIcon(Health health);

} // namespace gclens
