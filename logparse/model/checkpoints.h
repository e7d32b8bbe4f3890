#pragma once

#include "core/units.h"

#include <any>
#include <map>
#include <mutex>
#include <string>
#include <typeindex>

namespace gclens {

/// The saved state of each fold over the events of a followed log. Snapshots of the log whose
/// committed events are equal share one instance. Only foldEvents() uses it.
class Checkpoints {
public:
    struct Key {
        std::type_index foldType;
        std::string name;
        EventIndex segmentStartIndex = 0;
        bool hasMultipleRuns = false;
        bool hasTimeRange = false;

        auto operator<=>(const Key&) const = default;
    };

    struct Slot {
        std::mutex mutex;
        std::any checkpoint;
    };

    Slot& getSlot(const Key& key)
    {
        const std::scoped_lock lock(m_mutex);
        return m_slots[key];
    }

private:
    std::mutex m_mutex;
    std::map<Key, Slot> m_slots;
};

} // namespace gclens
