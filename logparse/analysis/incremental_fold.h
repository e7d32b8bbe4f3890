#pragma once

#include "logparse/analysis/event_batch.h"
#include "logparse/model/checkpoints.h"

#include <tuple>

namespace gclens {

/// The segments of a view that a fold covers, and the checkpoint slot that this range uses.
class FoldScope {
public:
    using Segments = std::span<const LogView::ViewSegment>;
    using Bounds = std::array<std::int64_t, 5>;

    /// `name` gives folds with the same step function separate checkpoints. It affects only speed.
    FoldScope(const LogView& view, Segments segments, std::string_view name = {})
        : m_view(view)
        , m_segments(segments)
        , m_name(name)
    {
    }
    FoldScope(const LogView& view, const LogView::ViewSegment& segment)
        : FoldScope(view, Segments(&segment, 1))
    {
    }
    explicit FoldScope(const LogView& view, std::string_view name = {})
        : FoldScope(view, view.getSegments(), name)
    {
    }

    /// Calls `visitor` with the part of each segment that lies in `rows`.
    void forEachBatch(EventRange rows, const std::function<void(const EventBatch&)>& visitor) const;

    /// Returns null if the log is not followed, or the scope is too small to be worth a checkpoint.
    Checkpoints::Slot* findSlot(std::type_index foldType) const;
    /// Identifies the selected range. A checkpoint of another range is invalid.
    Bounds getBounds() const;
    /// The end of the rows that no later line of the log can change.
    EventIndex getCommittedEndRow() const;

private:
    const LogView& m_view;
    Segments m_segments;
    std::string_view m_name;
};

/// A value that a checkpoint can store and compare. A pointer or a view could refer to data that changes.
template <typename T>
concept FoldParameter = std::regular<T> && !std::is_pointer_v<T> && !std::ranges::borrowed_range<T>;

/// A function object without captures, which therefore has no input but its arguments.
template <typename Step, typename State, typename... Parameters>
concept FoldStep
    = std::is_empty_v<Step> && std::invocable<Step, State&, const EventBatch&, const Parameters&...>;

/// Returns the value by which checkpoints are compared. Two unknown quantities must match here.
template <FoldParameter T>
auto toCheckpointKey(const T& parameter)
{
    if constexpr (requires { requires std::derived_from<T, Quantity<T>>; })
        return parameter.getCount();
    else
        return parameter;
}

/// Calls `step(state, batch, parameters...)` for the events of `scope` in log order, starting from a
/// value-initialized State, and returns the final state.
///
/// In follow mode it resumes from the checkpoint of the previous update, unless a parameter has changed.
/// `step` cannot capture, so it has no input that the checkpoint does not cover. State must not point into
/// the log. It is copied twice per update, so use a Column or an EventIndexList for per-event data.
template <typename State, FoldParameter... Parameters>
State foldEvents(const FoldScope& scope, FoldStep<State, Parameters...> auto step,
                 const Parameters&... parameters)
{
    constexpr EventIndex endOfLog = std::numeric_limits<EventIndex>::max();
    State state{};
    const auto foldRows = [&](EventRange rows) {
        scope.forEachBatch(rows, [&](const EventBatch& batch) { step(state, batch, parameters...); });
    };
    struct Checkpoint {
        std::tuple<FoldScope::Bounds, decltype(toCheckpointKey(parameters))...> key;
        EventIndex endRow;
        State state;
    };
    Checkpoints::Slot* slot = scope.findSlot(typeid(Checkpoint));
    if (!slot) {
        foldRows({0, endOfLog});
        return state;
    }

    const decltype(Checkpoint::key) key(scope.getBounds(), toCheckpointKey(parameters)...);
    EventRange rows{0, scope.getCommittedEndRow()};
    const std::scoped_lock lock(slot->mutex);
    if (const auto* last = std::any_cast<Checkpoint>(&slot->checkpoint);
        last && last->key == key && last->endRow <= rows.to) {
        state = last->state;
        rows.from = last->endRow;
    }
    foldRows(rows);
    slot->checkpoint = Checkpoint{key, rows.to, state};
    foldRows({rows.to, endOfLog});
    return state;
}

} // namespace gclens
