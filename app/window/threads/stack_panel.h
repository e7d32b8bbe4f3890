#pragma once

#include "app/window/threads/thread_rows.h"

#include <QWidget>

class QLabel;

namespace gclens {

class StatusLabel;
class TreeTable;

/// The stack of one thread in one dump.
class ThreadStackPanel : public QWidget {
    Q_OBJECT

public:
    ThreadStackPanel();

    /// `thread` is in the dump of `query`, or null to show none.
    void showThread(const ThreadQuery& query, const threads::Thread* thread);

private:
    ThreadQuery m_query;
    StatusLabel* m_nameLabel;
    QLabel* m_propertiesLabel;
    TreeTable* m_frames;
};

} // namespace gclens
