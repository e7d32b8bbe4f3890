#include "app/window/gc/card_grid.h"

#include "app/window/widgets/note_label.h"
#include "app/window/widgets/styling.h"

#include <QPainter>
#include <QResizeEvent>

#include <ranges>
#include <span>

namespace gclens {

Card::Card(const QString& id, QWidget* parent)
    : QWidget(parent)
    , m_title(makePlainLabel({}, fontScale::heading, true))
    , m_note(new NoteLabel(id + QStringLiteral("-note"), this))
{
    m_title->setParent(this);
}

void Card::setTexts(const QString& title, const QString& note)
{
    m_title->setText(title);
    m_note->setText(note);
    m_note->setHidden(note.isEmpty());
}

void Card::setBody(QWidget* body)
{
    if (std::exchange(m_body, body) != body)
        body->setParent(this);
}

int Card::getPreferredWidth() const
{
    return m_body && !m_body->isHidden() ? m_body->sizeHint().width() + 2 * spacing::large : 0;
}

void Card::fitToWidth(int cardWidth)
{
    const int contentWidth = cardWidth - 2 * spacing::large;
    int top = spacing::medium + 2;
    for (QWidget* child : std::initializer_list<QWidget*>{m_title, m_note, m_body}) {
        if (!child || (child != m_title && child->isHidden()))
            continue;
        const int childHeight
            = child == m_note ? child->heightForWidth(contentWidth) : child->sizeHint().height();
        child->setGeometry(spacing::large, top, contentWidth, childHeight);
        top += childHeight + spacing::small;
    }
    resize(cardWidth, top + spacing::small + 2);
}

void Card::paintEvent(QPaintEvent* /*event*/)
{
    constexpr double cornerRadius = 6;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(blendColors(palette().base().color(), palette().text().color(), 0.14F));
    painter.setBrush(palette().base());
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), cornerRadius, cornerRadius);
}

CardGrid::CardGrid(QWidget* parent)
    : QWidget(parent)
{
    setBackground(this, QPalette::Window);
}

Card& CardGrid::findOrAddCard(const std::string& id)
{
    Card*& card = m_cardsById[id];
    if (!card)
        card = new Card(toQString(id), this);
    return *card;
}

void CardGrid::showCards(std::vector<Card*> cards)
{
    m_visibleCards = std::move(cards);
    for (const auto& [id, card] : m_cardsById)
        card->setVisible(std::ranges::contains(m_visibleCards, card));
    QWidget* previousBody = nullptr;
    for (const Card* card : m_visibleCards) {
        if (previousBody && card->getBody())
            setTabOrder(previousBody, card->getBody());
        previousBody = card->getBody() ? card->getBody() : previousBody;
    }
    arrangeCards();
}

void CardGrid::arrangeCards()
{
    constexpr int gap = spacing::medium + 2;
    const int minColumnWidth = 30 * fontMetrics().height();
    const int columnCount = std::clamp((width() - gap) / (minColumnWidth + gap), 1, 3);
    const int columnPitch = std::max(1, (width() - gap) / columnCount);
    std::vector<int> columnBottoms(static_cast<std::size_t>(columnCount), gap);
    const auto getSpan = [&](const Card* card) {
        return std::clamp((card->getPreferredWidth() + gap + columnPitch - 1) / columnPitch, 1, columnCount);
    };
    std::vector<Card*> pendingCards = m_visibleCards;
    while (!pendingCards.empty()) {
        auto card = pendingCards.begin();
        // Before a wide card leaves a hole in the shortest column, a later narrow card fills it.
        const auto [shortest, longest] = std::ranges::minmax(columnBottoms);
        if (getSpan(*card) > 1 && longest - shortest > minColumnWidth / 4) {
            const auto narrowCard = std::ranges::find(pendingCards, 1, getSpan);
            card = narrowCard == pendingCards.end() ? card : narrowCard;
        }
        const int span = getSpan(*card);
        const auto selectColumns = [&](int first) {
            return std::span(columnBottoms.begin() + first, static_cast<std::size_t>(span));
        };
        const auto getTop = [&](int first) { return std::ranges::max(selectColumns(first)); };
        const int column = std::ranges::min(std::views::iota(0, columnCount - span + 1), {}, getTop);
        (*card)->fitToWidth(span * columnPitch - gap);
        (*card)->move(gap + column * columnPitch, getTop(column));
        std::ranges::fill(selectColumns(column), (*card)->geometry().bottom() + 1 + gap);
        pendingCards.erase(card);
    }
    setMinimumHeight(std::ranges::max(columnBottoms));
}

void CardGrid::resizeEvent(QResizeEvent* event)
{
    if (event->size().width() != event->oldSize().width())
        arrangeCards();
}

} // namespace gclens
