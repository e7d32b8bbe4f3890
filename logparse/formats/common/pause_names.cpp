#include "logparse/formats/common/pause_names.h"

#include "logparse/lexer/cursor.h"

namespace gclens::common {

PauseType classifyPause(std::string_view name)
{
    using enum EventKind;
    static constexpr std::pair<std::string_view, PauseType> knownPauseTypes[] = {
        {"Young", {Young}},
        {"Mark Start", {InitialMark, Collector::Zgc}},
        {"Mark End", {Remark, Collector::Zgc}},
        {"Relocate Start", {Relocate, Collector::Zgc}},
        {"Full", {Full}},
        {"Remark", {Remark}},
        {"Initial Mark", {InitialMark}},
        {"Cleanup", {Cleanup, Collector::G1}},
        {"Mixed", {Mixed, Collector::G1}},
        {"Init Mark", {InitialMark, Collector::Shenandoah}},
        {"Final Mark", {Remark, Collector::Shenandoah}},
        {"Init Update Refs", {Relocate, Collector::Shenandoah}},
        {"Final Update Refs", {Relocate, Collector::Shenandoah}},
        {"Final Evac", {Relocate, Collector::Shenandoah}},
        {"Final Roots", {Cleanup, Collector::Shenandoah}},
        {"Degenerated GC", {Degenerated, Collector::Shenandoah}},
    };
    for (const auto& [prefix, type] : knownPauseTypes) {
        if (!name.empty() && name.front() == prefix.front() && name.starts_with(prefix))
            return type;
    }
    return {};
}

Collector detectCollectorFromCause(std::string_view cause)
{
    if (cause.starts_with("G1 "))
        return Collector::G1;
    if (cause.starts_with("CMS "))
        return Collector::Cms;
    return cause == "Ergonomics" ? Collector::Parallel : Collector::Unknown;
}

bool isShenandoahOldGenMarked(PauseType type, std::string_view title)
{
    return type.collector == Collector::Shenandoah && type.kind == EventKind::Remark
        && !title.contains("(Young)") && !title.contains("(YOUNG)") && !title.contains("(Bootstrap)");
}

} // namespace gclens::common
