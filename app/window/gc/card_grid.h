#pragma once

#include <QWidget>

#include <map>

class QLabel;

namespace gclens {

class NoteLabel;

/// A title, an optional note and an optional body, in a frame.
class Card : public QWidget {
    Q_OBJECT

public:
    Card(const QString& id, QWidget* parent);

    void setTexts(const QString& title, const QString& note);
    QWidget* getBody() const { return m_body; }
    void setBody(QWidget* body);
    /// Returns the width at which nothing in the body is cut.
    int getPreferredWidth() const;
    /// Lays out the contents for the width `cardWidth`, and resizes the card to fit them.
    void fitToWidth(int cardWidth);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QLabel* m_title;
    NoteLabel* m_note;
    QWidget* m_body = nullptr;
};

/// Places cards in as many columns as fit, each card as high as possible. A wide card spans several columns.
class CardGrid : public QWidget {
    Q_OBJECT

public:
    explicit CardGrid(QWidget* parent = nullptr);

    Card& findOrAddCard(const std::string& id);
    /// Hides all other cards.
    void showCards(std::vector<Card*> cards);
    void arrangeCards();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    std::map<std::string, Card*> m_cardsById;
    std::vector<Card*> m_visibleCards;
};

} // namespace gclens
