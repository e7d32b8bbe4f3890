#pragma once

#include "logparse/details/log_details.h"

namespace gclens {

struct EventProperty {
    std::string name;
    std::string value;
    std::string explanation = {};
};

/// Returns the known values of the event, apart from its title, time and phases.
std::vector<EventProperty> listEventProperties(const GcLog& log, const LogDetails& details, EventIndex row);

} // namespace gclens
