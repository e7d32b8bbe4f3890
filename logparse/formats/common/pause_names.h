#pragma once

#include "logparse/model/run.h"

namespace gclens::common {

struct PauseType {
    EventKind kind = EventKind::OtherPause;
    Collector collector = Collector::Unknown; ///< Set if only one collector uses the pause name.
};

/// Classifies `name`, the text after "Pause " in a title. Returns OtherPause for an unknown name.
PauseType classifyPause(std::string_view name);

/// Returns the collector that `cause` is specific to, or Unknown.
Collector detectCollectorFromCause(std::string_view cause);

/// True if the pause completes Shenandoah's marking of the whole heap or the old generation, rather than of
/// the young generation only.
bool isShenandoahOldGenMarked(PauseType type, std::string_view title);

} // namespace gclens::common
