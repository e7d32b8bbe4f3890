#include "app/window/widgets/chart_drawing.h"

#include "app/window/shell/background.h"

#include <QClipboard>
#include <QGuiApplication>

namespace gclens {

void copyChartToClipboard(QObject* owner, const ChartRequest& request, const std::function<void()>& onCopied,
                          const std::function<void()>& onFailure)
{
    const auto drawImage = [request] {
        return drawOrDefer<QImage>(request,
                                   [](const PreparedChart& chart) { return renderChartImage(chart); });
    };
    const auto copyImage = [onCopied](const DeferredDrawing<QImage>& getImage) {
        QGuiApplication::clipboard()->setImage(getImage());
        onCopied();
    };
    runAsync(owner, drawImage, copyImage, onFailure);
}

} // namespace gclens
