#include "app/window/widgets/flat_style.h"

#include "app/window/widgets/styling.h"

#include <QMenu>
#include <QPainter>
#include <QStyleOption>

namespace gclens {
namespace {

constexpr int minScrollHandleLength = 28;

bool isHovered(const QStyleOption& option)
{
    return option.state.testFlags(QStyle::State_MouseOver | QStyle::State_Enabled);
}

/// Returns `color`, shifted towards the text colour while the control is hovered or pressed.
QColor getStateColor(const QStyleOption& option, const QColor& color)
{
    const float ratio = option.state.testFlag(QStyle::State_Sunken) ? 0.16F : isHovered(option) ? 0.08F : 0;
    return blendColors(color, option.palette.text().color(), ratio);
}

void drawButtonPanel(QPainter& painter, const QStyleOption& option)
{
    const auto* button = qstyleoption_cast<const QStyleOptionButton*>(&option);
    const bool isEmphasized = option.state.testFlag(QStyle::State_On)
        || (button && button->features.testFlag(QStyleOptionButton::DefaultButton));
    const QPalette& palette = option.palette;
    drawRoundedPanel(painter, option.rect,
                     getStateColor(option, (isEmphasized ? palette.highlight() : palette.button()).color()),
                     (isEmphasized ? palette.link() : palette.dark()).color());
}

void drawToolButtonPanel(QPainter& painter, const QStyleOption& option)
{
    if (!option.state.testFlag(QStyle::State_AutoRaise)) {
        drawButtonPanel(painter, option);
    } else if (option.state.testFlag(QStyle::State_On)) {
        drawRoundedPanel(painter, option.rect, getStateColor(option, option.palette.highlight().color()));
    } else if (isHovered(option) || option.state.testFlag(QStyle::State_Sunken)) {
        QColor overlayColor = option.palette.text().color();
        overlayColor.setAlphaF(option.state.testFlag(QStyle::State_Sunken) ? 0.16F : 0.08F);
        drawRoundedPanel(painter, option.rect, overlayColor);
    }
}

void drawRadioIndicator(QPainter& painter, const QStyleOption& option)
{
    const bool isChecked = option.state.testFlag(QStyle::State_On);
    const double penWidth = isChecked ? 4 : 1;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(isChecked ? option.palette.link() : option.palette.placeholderText(), penWidth));
    painter.setBrush(option.palette.base());
    painter.drawEllipse(QRectF(option.rect).marginsRemoved(QMarginsF() + penWidth / 2));
    painter.restore();
}

bool hasTextBesideIcon(const QStyleOption* option)
{
    const auto* button = qstyleoption_cast<const QStyleOptionToolButton*>(option);
    return button && button->toolButtonStyle == Qt::ToolButtonTextBesideIcon && !button->icon.isNull();
}

void fillBottomEdge(QPainter& painter, const QRect& rect, int height, const QBrush& brush)
{
    painter.fillRect(rect.left(), rect.bottom() - height + 1, rect.width(), height, brush);
}

/// The bar has no arrow buttons, so its groove is its entire rectangle.
QRect computeScrollBarRect(const QStyleOptionSlider& bar, QStyle::SubControl subControl)
{
    const bool isHorizontal = bar.orientation == Qt::Horizontal;
    const int length = isHorizontal ? bar.rect.width() : bar.rect.height();
    const double visibleRatio = bar.pageStep / std::max(1.0, 1.0 * bar.maximum - bar.minimum + bar.pageStep);
    const int handleLength
        = std::min(length, std::max(minScrollHandleLength, static_cast<int>(length * visibleRatio)));
    const int handleStart = QStyle::sliderPositionFromValue(bar.minimum, bar.maximum, bar.sliderPosition,
                                                            length - handleLength, bar.upsideDown);
    const auto makeRect = [&](int start, int end) {
        return isHorizontal ? QRect(start, 0, end - start, bar.rect.height())
                            : QRect(0, start, bar.rect.width(), end - start);
    };
    switch (subControl) {
    case QStyle::SC_ScrollBarGroove: return makeRect(0, length);
    case QStyle::SC_ScrollBarSubPage: return makeRect(0, handleStart);
    case QStyle::SC_ScrollBarSlider: return makeRect(handleStart, handleStart + handleLength);
    case QStyle::SC_ScrollBarAddPage: return makeRect(handleStart + handleLength, length);
    default: return {};
    }
}

} // namespace

void drawRoundedPanel(QPainter& painter, const QRect& rect, const QColor& fillColor,
                      const QColor& borderColor)
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(borderColor);
    painter.setBrush(fillColor);
    painter.drawRoundedRect(QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
    painter.restore();
}

FlatStyle::FlatStyle()
    : QProxyStyle(QStringLiteral("fusion"))
{
}

int FlatStyle::pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const
{
    switch (metric) {
    case PM_SplitterWidth: return 1; // QSplitter extends the area that can be dragged.
    case PM_FocusFrameHMargin: // Also the padding of the text in item views.
    case PM_HeaderMargin: return 5;
    case PM_ScrollBarExtent: return 11;
    case PM_TabBarTabHSpace: return 2 * spacing::large;
    case PM_TabBarTabVSpace: return 16;
    case PM_TabBarTabOverlap:
    case PM_TabBarBaseOverlap:
    case PM_TabBarTabShiftVertical: return 0;
    case PM_ToolBarIconSize: return 16;
    case PM_ToolBarItemSpacing:
    case PM_ToolBarItemMargin: return 3;
    default: return QProxyStyle::pixelMetric(metric, option, widget);
    }
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                         QStyleHintReturn* returnData) const
{
    switch (hint) {
    case SH_UnderlineShortcut: return qobject_cast<const QMenu*>(widget) != nullptr;
    case SH_Menu_Scrollable: return 1;
    case SH_EtchDisabledText:

    case SH_DialogButtonBox_ButtonsHaveIcons: return 0;
    default: return QProxyStyle::styleHint(hint, option, widget, returnData);
    }
}

QSize FlatStyle::sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& contentSize,
                                  const QWidget* widget) const
{
    const QSize size = QProxyStyle::sizeFromContents(type, option, contentSize, widget);
    switch (type) {
    case CT_PushButton: return size + QSize(spacing::large, spacing::small);
    case CT_ToolButton: return size + QSize(hasTextBesideIcon(option) ? 10 : spacing::small, spacing::small);
    case CT_HeaderSection: return {size.width(), option->fontMetrics.height() + spacing::medium + 2};
    case CT_MenuItem: return size + QSize(0, spacing::small);
    case CT_LineEdit:
    case CT_ComboBox: return size + QSize(0, 2);
    default: return size;
    }
}

QRect FlatStyle::subControlRect(ComplexControl control, const QStyleOptionComplex* option,
                                SubControl subControl, const QWidget* widget) const
{
    const auto* bar = qstyleoption_cast<const QStyleOptionSlider*>(option);
    return control == CC_ScrollBar && bar ? computeScrollBarRect(*bar, subControl)
                                          : QProxyStyle::subControlRect(control, option, subControl, widget);
}

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                              const QWidget* widget) const
{
    const QPalette& palette = option->palette;
    switch (element) {
    case PE_PanelButtonCommand: drawButtonPanel(*painter, *option); return;
    case PE_PanelButtonTool: drawToolButtonPanel(*painter, *option); return;
    case PE_PanelLineEdit:
        if (const auto* frame = qstyleoption_cast<const QStyleOptionFrame*>(option);
            frame && frame->lineWidth > 0) {
            drawRoundedPanel(
                *painter, option->rect, palette.base().color(),
                (option->state.testFlag(State_HasFocus) ? palette.link() : palette.dark()).color());
            return;
        }
        break;
    case PE_Frame:
    case PE_FrameTabWidget:
        drawRoundedPanel(*painter, option->rect, Qt::transparent, palette.mid().color());
        return;
    case PE_IndicatorRadioButton: drawRadioIndicator(*painter, *option); return;
    case PE_IndicatorCheckBox:
        // Fusion derives the outline from the window colour, which makes it invisible in the dark theme.
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        drawRoundedPanel(*painter, option->rect, Qt::transparent, palette.placeholderText().color());
        return;
    case PE_FrameTabBarBase: fillBottomEdge(*painter, option->rect, 1, palette.mid()); return;
    case PE_PanelScrollAreaCorner: painter->fillRect(option->rect, palette.base()); return;
    case PE_IndicatorToolBarSeparator:
        painter->fillRect(option->rect.center().x(), option->rect.top() + spacing::small, 1,
                          option->rect.height() - 2 * spacing::small, palette.mid());
        return;
    case PE_FrameFocusRect:
    case PE_FrameStatusBarItem: return;
    default: break;
    }
    QProxyStyle::drawPrimitive(element, option, painter, widget);
}

void FlatStyle::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                            const QWidget* widget) const
{
    const QPalette& palette = option->palette;
    switch (element) {
    case CE_Splitter: painter->fillRect(option->rect, palette.mid()); return;
    case CE_ToolBar: fillBottomEdge(*painter, option->rect, 1, palette.mid()); return;
    case CE_MenuBarEmptyArea: painter->fillRect(option->rect, palette.window()); return;
    case CE_MenuBarItem:
        painter->fillRect(option->rect, palette.window());
        if (option->state.testFlag(State_Selected))
            drawRoundedPanel(*painter, option->rect, palette.highlight().color());
        if (const auto* item = qstyleoption_cast<const QStyleOptionMenuItem*>(option)) {
            // Mnemonics are underlined only while the keyboard operates the menu bar.
            const int mnemonicFlag
                = widget && widget->hasFocus() ? Qt::TextShowMnemonic : Qt::TextHideMnemonic;
            drawItemText(painter, option->rect, Qt::AlignCenter | mnemonicFlag, palette, true, item->text,
                         QPalette::WindowText);
        }
        return;
    case CE_ToolButtonLabel:
        if (hasTextBesideIcon(option)) {
            const auto& button = static_cast<const QStyleOptionToolButton&>(*option);
            const bool isEnabled = option->state.testFlag(State_Enabled);
            const QRect iconRect(option->rect.left() + spacing::small, option->rect.top(),
                                 button.iconSize.width(), option->rect.height());
            button.icon.paint(painter, iconRect, Qt::AlignCenter,
                              isEnabled ? QIcon::Normal : QIcon::Disabled);
            drawItemText(painter, option->rect.adjusted(iconRect.width() + 10, 0, 0, 0),
                         Qt::AlignVCenter | Qt::TextHideMnemonic, palette, isEnabled, button.text,
                         QPalette::ButtonText);
            return;
        }
        QProxyStyle::drawControl(element, option, painter, widget);
        return;
    case CE_TabBarTabShape:
        if (option->state.testFlag(State_Selected) || isHovered(*option))
            fillBottomEdge(*painter, option->rect.adjusted(spacing::medium, 0, -spacing::medium, 0), 2,
                           option->state.testFlag(State_Selected) ? palette.link() : palette.dark());
        return;
    case CE_TabBarTabLabel:
        if (const auto* tab = qstyleoption_cast<const QStyleOptionTab*>(option)) {
            QStyleOptionTab label = *tab;
            const QBrush& brush
                = tab->state.testFlag(State_Selected) ? palette.text() : palette.placeholderText();
            label.palette.setBrush(QPalette::WindowText, brush);
            QProxyStyle::drawControl(element, &label, painter, widget);
        }
        return;
    case CE_HeaderSection:
    case CE_HeaderEmptyArea:
        painter->fillRect(option->rect, palette.base());
        fillBottomEdge(*painter, option->rect, 1, palette.mid());
        if (element == CE_HeaderSection)
            painter->fillRect(option->rect.right(), option->rect.top() + spacing::small, 1,
                              option->rect.height() - 2 * spacing::small, palette.mid());
        return;
    case CE_HeaderLabel:
        if (const auto* header = qstyleoption_cast<const QStyleOptionHeader*>(option)) {
            QStyleOptionHeader label = *header;
            label.palette.setBrush(QPalette::ButtonText, palette.placeholderText());
            QProxyStyle::drawControl(element, &label, painter, widget);
        }
        return;
    default: QProxyStyle::drawControl(element, option, painter, widget);
    }
}

void FlatStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option,
                                   QPainter* painter, const QWidget* widget) const
{
    const QPalette& palette = option->palette;
    if (control == CC_ScrollBar) {
        painter->fillRect(option->rect, palette.base());
        drawRoundedPanel(*painter,
                         subControlRect(control, option, SC_ScrollBarSlider, widget).adjusted(2, 2, -2, -2),
                         (isHovered(*option) ? palette.placeholderText() : palette.dark()).color());
    } else if (control == CC_ComboBox) {
        drawRoundedPanel(*painter, option->rect, getStateColor(*option, palette.button().color()),
                         palette.dark().color());
        QStyleOption arrow = *option;
        arrow.rect = subControlRect(control, option, SC_ComboBoxArrow, widget);
        drawPrimitive(PE_IndicatorArrowDown, &arrow, painter, widget);
    } else {
        QProxyStyle::drawComplexControl(control, option, painter, widget);
    }
}

} // namespace gclens
