#pragma once

#include "workspace/artifact.h"

class QWidget;

namespace gclens {

/// Shows the totals, the chart and the categories of a NativeMemoryArtifact.
QWidget* createNativeMemoryView(const Artifact& artifact, const JvmInstance& jvm);
QWidget* createMissingNativeMemoryPage();

} // namespace gclens
