#pragma once

#include "app/window/heap/dump_loader.h"

#include <QWidget>

class QComboBox;

namespace gclens {

enum class Health : std::uint8_t;

namespace heapdump {
struct HeapDifference;
}

class ClassTable;
class DumpProgressBar;
class StatusLabel;
class SuspectList;

/// Shows what has grown since a baseline dump: the suspects, and the change of each class.
class DifferenceView : public QWidget {
    Q_OBJECT

public:
    /// The first of `candidates`, if there is any, is the initial baseline.
    DifferenceView(DumpPtr dump, const QList<DumpLoader*>& candidates);

private:
    void promptForBaseline();
    void addCandidate(DumpLoader* loader);
    void selectBaseline(int index);
    void compareWithBaseline();
    void showDifference(const std::shared_ptr<const heapdump::HeapDifference>& difference);
    void showStatus(const QString& text, Health health);

    DumpPtr m_dump;
    QList<DumpLoader*> m_candidates;
    DumpLoader* m_baseline = nullptr;
    QComboBox* m_baselineChoice;
    StatusLabel* m_status;
    DumpProgressBar* m_progress;
    SuspectList* m_suspects;
    ClassTable* m_classes;
    TaskCanceller m_canceller;
};

} // namespace gclens
