#pragma once

#include "core/diagnosis/finding.h"
#include "heapdump/difference.h"

namespace gclens::heapdump {

/// Returns findings that contain no string or array contents. Evidence::itemIndex is an ObjectIndex. With a
/// `difference`, growth decides what is a leak.
Diagnosis diagnoseDump(const HeapDump& dump, const HeapDifference* difference = nullptr);

/// The ids that diagnoseDump() can return.
std::vector<std::string_view> getDumpFindingIds();

/// Returns how to release the object at the end of `path`.
std::string recommendFix(const RootPath& path);

/// Returns "OrderCache.orders, a static HashMap, retains 2.7 GB, 81.0 % of the heap".
std::string describeSuspect(const HeapDump& dump, const Suspect& suspect);

} // namespace gclens::heapdump
