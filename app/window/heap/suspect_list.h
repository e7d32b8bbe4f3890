#pragma once

#include "app/window/heap/dump_loader.h"

#include <QScrollArea>

class QBoxLayout;

namespace gclens {

/// A column of cards: leak suspects with their paths, and findings.
class SuspectList : public QScrollArea {
    Q_OBJECT

public:
    SuspectList();

    void removeCards();
    void addWidget(QWidget* widget);
    /// `recommendation` may be empty.
    void addSuspect(const heapdump::HeapDump& dump, const heapdump::Suspect& suspect,
                    const std::string& recommendation = {});
    void addFinding(const Finding& finding);

signals:
    void objectActivated(std::uint32_t object);

private:
    /// Returns the layout of the card, which has one row: `title`, and `value` at the right.
    QBoxLayout* addCard(QWidget* title, const QString& value);

    QBoxLayout* m_cardLayout = nullptr;
};

/// Returns the verdict, the totals, the suspects and the findings of an analysed dump.
SuspectList* makeSuspectOverview(const DumpLoader& loader);

} // namespace gclens
