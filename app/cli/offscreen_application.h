#pragma once

#include <QApplication>

#include <memory>

namespace gclens {

/// Font rendering requires a QApplication. The default platform plugin aborts if there is no display.
std::unique_ptr<QApplication> makeOffscreenApplication();

} // namespace gclens
