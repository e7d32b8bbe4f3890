#include "app/window/widgets/styling.h"

#include "app/window/widgets/flat_style.h"
#include "charts/theme.h"
#include "logparse/analysis/health.h"

#include <QApplication>
#include <QBoxLayout>
#include <QFontDatabase>

namespace gclens {
namespace {

QPalette makePalette(Appearance appearance)
{
    const Theme theme(appearance);
    const bool isDark = appearance == Appearance::Dark;
    const QColor base = theme.getBackgroundColor();
    const QColor window = QColor::fromRgb(isDark ? 0x17191d : 0xf4f5f7);
    QPalette palette(isDark ? QColor::fromRgb(0x2a2e35) : base, window);
    for (const auto role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, theme.getTextColor());
        palette.setColor(QPalette::Disabled, role, blendColors(base, theme.getTextColor(), 0.42F));
    }
    palette.setColor(QPalette::Base, base);
    palette.setColor(QPalette::ToolTipBase, base);
    palette.setColor(QPalette::AlternateBase, blendColors(base, theme.getTextColor(), 0.035F));
    palette.setColor(QPalette::PlaceholderText, theme.getMutedTextColor());
    palette.setColor(QPalette::Highlight, theme.getTint(PaletteColor::Blue));
    palette.setColor(QPalette::HighlightedText, theme.getTextColor());
    // FlatStyle uses Link as its accent colour, Mid for separators and Dark for the borders of controls.
    palette.setColor(QPalette::Link, theme.getColor(PaletteColor::Blue));
    palette.setColor(QPalette::Mid, QColor::fromRgb(isDark ? 0x343941 : 0xdcdfe4));
    palette.setColor(QPalette::Dark, QColor::fromRgb(isDark ? 0x4a515b : 0xc3c8cf));
    return palette;
}

} // namespace

Appearance applyAppearance(std::optional<Appearance> choice)
{
    static const Appearance systemAppearance = getAppearance(QApplication::palette());
    if (!qobject_cast<FlatStyle*>(QApplication::style()))
        QApplication::setStyle(new FlatStyle);
    QApplication::setPalette(makePalette(choice.value_or(systemAppearance)));
    return choice.value_or(systemAppearance);
}

Appearance getAppearance(const QPalette& palette)
{
    return palette.base().color().lightness() < 128 ? Appearance::Dark : Appearance::Light;
}

QColor getHealthColor(Health health, const QPalette& palette)
{
    const bool isDark = getAppearance(palette) == Appearance::Dark;
    switch (health) {
    case Health::Good: return QColor::fromRgb(isDark ? 0x3fc99f : 0x007a58);
    case Health::Warning: return QColor::fromRgb(isDark ? 0xf0b030 : 0x9a6200);
    case Health::Critical: return QColor::fromRgb(isDark ? 0xff7a59 : 0xc62f12);
    case Health::Unrated: break;
    }
    return palette.placeholderText().color();
}

QColor blendColors(const QColor& background, const QColor& foreground, float foregroundRatio)
{
    return QColor::fromRgbF(std::lerp(background.redF(), foreground.redF(), foregroundRatio),
                            std::lerp(background.greenF(), foreground.greenF(), foregroundRatio),
                            std::lerp(background.blueF(), foreground.blueF(), foregroundRatio));
}

QFont getMonospaceFont()
{
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setPointSizeF(QFontInfo(QApplication::font()).pointSizeF());
    return font;
}

QFont scaleFont(QFont font, double scale, bool bold)
{
    font.setPointSizeF(QFontInfo(font).pointSizeF() * scale);
    font.setBold(bold);
    return font;
}

QLabel* makePlainLabel(const QString& text, double scale, bool bold)
{
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setFont(scaleFont(label->font(), scale, bold));
    return label;
}

QLabel* makeParagraphLabel(const QString& text)
{
    QLabel* label = makePlainLabel(text);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setMinimumWidth(1); // One long word must not widen the window.
    return label;
}

QString formatPlainToolTip(const QString& text)
{
    return text.isEmpty()
        ? text
        : QStringLiteral("<p style='white-space:pre-wrap'>%1</p>").arg(text.toHtmlEscaped());
}

QString escapeMnemonics(QString text)
{
    return text.replace(u'&', QStringLiteral("&&"));
}

QBoxLayout* makeBoxLayout(Qt::Orientation orientation, QWidget* parent)
{
    auto* layout = new QBoxLayout(
        orientation == Qt::Vertical ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight, parent);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    return layout;
}

QWidget* makeSeparator(Qt::Orientation orientation)
{
    auto* line = new QWidget;
    setBackground(line, QPalette::Mid);
    if (orientation == Qt::Horizontal)
        line->setFixedHeight(1);
    else
        line->setFixedWidth(1);
    return line;
}

void setBackground(QWidget* widget, QPalette::ColorRole role)
{
    widget->setAutoFillBackground(true);
    widget->setBackgroundRole(role);
}

} // namespace gclens
