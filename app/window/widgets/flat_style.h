#pragma once

#include <QProxyStyle>

namespace gclens {

/// The window's style: Fusion with flat controls, underlined tabs, thin scroll bars and one-pixel splitters.
/// It takes all colours from the palette. FocusIndicator shows the keyboard focus.
class FlatStyle : public QProxyStyle {
    Q_OBJECT

public:
    FlatStyle();

    int pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const override;
    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* returnData) const override;
    QSize sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& contentSize,
                           const QWidget* widget) const override;
    QRect subControlRect(ComplexControl control, const QStyleOptionComplex* option, SubControl subControl,
                         const QWidget* widget) const override;
    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override;
    void drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override;
    void drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                            const QWidget* widget) const override;
};

/// Draws the rounded rectangle of a control. `borderColor` may be transparent.
void drawRoundedPanel(QPainter& painter, const QRect& rect, const QColor& fillColor,
                      const QColor& borderColor = Qt::transparent);

} // namespace gclens
