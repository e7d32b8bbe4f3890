#pragma once

#include "workspace/artifact.h"

class QWidget;

namespace gclens {

/// Shows the explanation and the facts of a CrashArtifact beside the stack of the crashed thread.
QWidget* createCrashView(const Artifact& artifact, const JvmInstance& jvm);
QWidget* createMissingCrashPage();

} // namespace gclens
