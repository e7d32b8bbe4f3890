#pragma once

#include "charts/chart_options.h"

#include <QLabel>

class QBoxLayout;

namespace gclens {

enum class Health : std::uint8_t;

/// Distances in device-independent pixels.
namespace spacing {
constexpr int small = 4;
constexpr int medium = 8;
constexpr int large = 12;
} // namespace spacing

/// Font sizes, relative to the application font.
namespace fontScale {
constexpr double caption = 0.92;
constexpr double heading = 1.1;
constexpr double title = 1.35;
constexpr double display = 1.9;
} // namespace fontScale

/// Sets the application's style and palette; std::nullopt selects light or dark like the system palette.
/// Returns the effective appearance.
Appearance applyAppearance(std::optional<Appearance> choice);
Appearance getAppearance(const QPalette& palette);

/// The colour of a status icon or text. It has a contrast of at least 4.5:1 on the window's backgrounds.
QColor getHealthColor(Health health, const QPalette& palette);
/// Returns an opaque mix of the two colours.
QColor blendColors(const QColor& background, const QColor& foreground, float foregroundRatio);
QFont getMonospaceFont();
QFont scaleFont(QFont font, double scale, bool bold = false);

/// Creates a label that never interprets its text as markup. Required for all log text and file names.
QLabel* makePlainLabel(const QString& text = {}, double scale = 1, bool bold = false);
/// Like makePlainLabel(), with word wrap and selectable text.
QLabel* makeParagraphLabel(const QString& text = {});
/// Returns tooltip markup that displays `text` literally.
QString formatPlainToolTip(const QString& text);

/// Returns the text of a menu item or button that displays `text` literally.
QString escapeMnemonics(QString text);

/// Creates a layout without margins and spacing, on `parent` if it is not null.
QBoxLayout* makeBoxLayout(Qt::Orientation orientation, QWidget* parent = nullptr);
/// Creates a line of one pixel.
QWidget* makeSeparator(Qt::Orientation orientation);
void setBackground(QWidget* widget, QPalette::ColorRole role);

inline QString toQString(std::string_view text)
{
    return QString::fromUtf8(text.data(), std::ssize(text));
}

} // namespace gclens
