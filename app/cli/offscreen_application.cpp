#include "app/cli/offscreen_application.h"

#include <QLoggingCategory>

namespace gclens {

std::unique_ptr<QApplication> makeOffscreenApplication()
{
    qputenv("QT_QPA_PLATFORM", "offscreen");
    // Suppress Qt's warning about a missing runtime directory, which an export does not use.
    QLoggingCategory::setFilterRules(QStringLiteral("default.warning=false"));
    static int argc = 1;
    static std::string name = "gclens";
    static char* argv[] = {name.data(), nullptr};
    return std::make_unique<QApplication>(argc, argv);
}

} // namespace gclens
