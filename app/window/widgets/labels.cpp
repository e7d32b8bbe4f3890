#include "app/window/widgets/labels.h"

#include "app/window/widgets/flat_style.h"
#include "app/window/widgets/icons.h"
#include "app/window/widgets/styling.h"

#include <QBoxLayout>
#include <QEvent>
#include <QPainter>

namespace gclens {
namespace {

constexpr int statusIconSize = 16;

} // namespace

StatusLabel::StatusLabel(double scale, bool bold)
{
    setTextFormat(Qt::PlainText);
    setFont(scaleFont(font(), scale, bold));
}

void StatusLabel::setHealth(Health health)
{
    m_health = health;
    updateGeometry();
    update();
}

int StatusLabel::getTextWidth() const
{
    return fontMetrics().horizontalAdvance(text())
        + (m_health >= Health::Warning ? spacing::small + statusIconSize : 0);
}

QSize StatusLabel::minimumSizeHint() const
{
    return {0, QLabel::minimumSizeHint().height()};
}

bool StatusLabel::event(QEvent* event)
{
    if (event->type() == QEvent::ToolTip)
        setToolTip(sizeHint().width() > width() ? formatPlainToolTip(text()) : QString());
    return QLabel::event(event);
}

void StatusLabel::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setPen(m_health == Health::Unrated ? palette().color(foregroundRole())
                                               : getHealthColor(m_health, palette()));
    QRect textRect;
    painter.drawText(contentsRect(), Qt::AlignVCenter | Qt::TextSingleLine,
                     fontMetrics().elidedText(text(), Qt::ElideRight, contentsRect().width() + 1), &textRect);
    if (m_health >= Health::Warning && textRect.right() + spacing::small + statusIconSize <= width())
        makeHealthIcon(m_health).paint(&painter, textRect.right() + spacing::small, 0, statusIconSize,
                                       height());
}

StatusBanner::StatusBanner(const char* labelName, QWidget* parent)
    : QWidget(parent)
    , m_label(new NoteLabel(QLatin1String(labelName)))
{
    m_label->setContentsMargins(0, 6, 0, 6);
    QBoxLayout* rowLayout = makeBoxLayout(Qt::Horizontal, this);
    rowLayout->setContentsMargins(statusIconSize + 2 * spacing::medium, 0, spacing::small, 0);
    rowLayout->addWidget(m_label, 1);
}

void StatusBanner::showStatus(Health health, const QString& text)
{
    m_health = health;
    m_label->setText(text);
    update();
}

void StatusBanner::addButton(QWidget* button)
{
    layout()->addWidget(button);
}

void StatusBanner::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    const QColor color = getHealthColor(m_health, palette());
    drawRoundedPanel(painter, rect(), blendColors(palette().base().color(), color, 0.1F),
                     blendColors(palette().base().color(), color, 0.35F));
    makeHealthIcon(m_health).paint(&painter, spacing::medium, 0, statusIconSize, height());
}

} // namespace gclens
