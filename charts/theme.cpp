#include "charts/theme.h"

namespace gclens {

QColor Theme::getColor(PaletteColor paletteColor) const
{
    switch (paletteColor) {
    case PaletteColor::Blue: return selectColor(0x0072b2, 0x4a9fe0);
    case PaletteColor::Green: return selectColor(0x009e73, 0x2fbf95);
    case PaletteColor::Orange: return selectColor(0xe69f00, 0xf0b030);
    case PaletteColor::Pink: return selectColor(0xcc79a7, 0xdd92bb);
    case PaletteColor::Sky: return selectColor(0x56b4e9, 0x9ad6f7);
    case PaletteColor::Red: return selectColor(0xd54000, 0xff6e3a);
    case PaletteColor::Wine: return selectColor(0x882255, 0xb98af0);
    case PaletteColor::Olive: return selectColor(0x999933, 0xc4c45a);
    case PaletteColor::Grey: return selectColor(0x838b95, 0x8f98a3);
    case PaletteColor::Foreground: break;
    }
    return getTextColor();
}

QColor Theme::getTint(PaletteColor paletteColor, float blendRatio) const
{
    const QColor foreground = this->getColor(paletteColor);
    const QColor background = getBackgroundColor();
    return QColor::fromRgbF(std::lerp(background.redF(), foreground.redF(), blendRatio),
                            std::lerp(background.greenF(), foreground.greenF(), blendRatio),
                            std::lerp(background.blueF(), foreground.blueF(), blendRatio));
}

} // namespace gclens
