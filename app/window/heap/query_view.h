#pragma once

#include "app/window/heap/dump_loader.h"

#include <QWidget>

class QPlainTextEdit;
class QPushButton;

namespace gclens {

class StatusLabel;
class TreeTable;

/// An SQL editor with examples, above the result of its query.
class QueryView : public QWidget {
    Q_OBJECT

public:
    explicit QueryView(DumpPtr dump);

private:
    struct QueryResult;

    static QueryResult runQuery(const heapdump::HeapDump& dump, const std::string& sql,
                                const std::stop_token& stop);
    void startQuery();
    void showResult(const QueryResult& result, const std::string& sql);
    void showStatus(const QString& text, bool isError = false);

    DumpPtr m_dump;
    QPlainTextEdit* m_editor;
    QPushButton* m_runButton;
    QPushButton* m_cancelButton;
    StatusLabel* m_status;
    TreeTable* m_table;
    TaskCanceller m_canceller;
};

} // namespace gclens
