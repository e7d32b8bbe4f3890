#include "charts/chart_options.h"

#include <QString>

namespace gclens {

std::optional<ImageFormat> detectImageFormat(std::string_view path)
{
    const QString name = QString::fromUtf8(path.data(), std::ssize(path));
    for (const auto& [suffix, format] :
         {std::pair(".png", ImageFormat::Png), std::pair(".svg", ImageFormat::Svg),
          std::pair(".pdf", ImageFormat::Pdf)}) {
        if (name.endsWith(QLatin1String(suffix), Qt::CaseInsensitive))
            return format;
    }
    return std::nullopt;
}

} // namespace gclens
