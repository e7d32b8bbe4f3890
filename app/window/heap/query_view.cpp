#include "app/window/heap/query_view.h"

#include "app/window/heap/tree_table.h"
#include "app/window/shell/stored_splitter.h"
#include "app/window/widgets/labels.h"
#include "app/window/widgets/styling.h"
#include "core/formatting.h"
#include "heapdump/query/query.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QShortcut>

namespace gclens {
namespace {

constexpr std::size_t maxQueryRowCount = 50'000;

TreeRow makeQueryRow(const heapdump::Query& query, const std::vector<heapdump::QueryValue>& values)
{
    TreeRow row;
    for (std::size_t column = 0; column < values.size(); ++column) {
        TreeCell& cell = row.cells.emplace_back(query.formatValue(column, values[column]));
        if (const auto* integer = std::get_if<std::int64_t>(&values[column]))
            cell.value = static_cast<double>(*integer);
        else if (const auto* real = std::get_if<double>(&values[column]))
            cell.value = *real;
        if (const heapdump::ObjectIndex object = query.findObject(column, values[column]);
            object != heapdump::noObject)
            row.object = row.object.value_or(object);
    }
    return row;
}

/// A column is numeric if it has a number, and is as wide as its longest text, within limits.
std::vector<TreeColumn> makeQueryColumns(const std::vector<std::string>& names,
                                         const std::vector<TreeRow>& rows)
{
    constexpr std::size_t maxCharacterCount = 36;
    std::vector<TreeColumn> columns;
    for (std::size_t index = 0; index < names.size(); ++index) {
        TreeColumn& column
            = columns.emplace_back(toQString(sanitizeText(names[index])), TreeColumn::Kind::Text, 1);
        for (const TreeRow& row : rows) {
            if (!std::isnan(row.cells[index].value))
                column.kind = TreeColumn::Kind::Number;
            column.characterCount
                = std::max(column.characterCount,
                           static_cast<int>(std::min(row.cells[index].text.size(), maxCharacterCount)) + 3);
        }
    }
    return columns;
}

} // namespace

struct QueryView::QueryResult {
    std::vector<TreeColumn> columns = {};
    RowSource rows = nullptr; ///< Null after a QueryError.
    QString message;
    std::optional<std::size_t> errorOffset = std::nullopt;
};

QueryView::QueryView(DumpPtr dump)
    : m_dump(std::move(dump))
    , m_editor(new QPlainTextEdit(toQString(heapdump::getQueryExamples().front().sql)))
    , m_runButton(new QPushButton(tr("Run")))
    , m_cancelButton(new QPushButton(tr("Cancel")))
    , m_status(new StatusLabel)
    , m_table(new TreeTable("query-result", tr("Query result"), {}))
{
    m_editor->setObjectName(QStringLiteral("query-editor"));
    m_editor->setAccessibleName(tr("SQL query"));
    m_editor->setFont(getMonospaceFont());
    m_editor->setTabChangesFocus(true);
    m_editor->setFrameShape(QFrame::NoFrame);
    m_editor->document()->setDocumentMargin(spacing::medium);
    m_runButton->setObjectName(QStringLiteral("query-run"));
    m_runButton->setToolTip(tr("Ctrl+Enter"));
    m_cancelButton->setObjectName(QStringLiteral("query-cancel"));
    m_cancelButton->setShortcut(QKeySequence::Cancel);
    m_status->setObjectName(QStringLiteral("query-status"));
    m_status->setForegroundRole(QPalette::PlaceholderText);
    m_table->setRootIsDecorated(false);
    m_table->setEmptyMessage(
        tr("objects(id, class_name, shallow_bytes, retained_bytes, dominator_id)\n"
           "refs(source_id, target_id, field), classes, roots, threads, frames\n\n"
           "field(id, 'a.b'), string(id), size(id), describe(id), instance_of(id, 'name')"));
    auto* examples = new QComboBox;
    examples->setObjectName(QStringLiteral("query-examples"));
    examples->setAccessibleName(tr("Examples"));
    examples->setPlaceholderText(tr("Examples"));
    for (const heapdump::QueryExample& example : heapdump::getQueryExamples())
        examples->addItem(toQString(example.title), toQString(example.sql));

    QBoxLayout* controlLayout = makeBoxLayout(Qt::Horizontal);
    controlLayout->setContentsMargins(QMargins() + spacing::medium);
    controlLayout->setSpacing(spacing::medium);
    controlLayout->addWidget(m_runButton);
    controlLayout->addWidget(m_cancelButton);
    controlLayout->addWidget(m_status, 1);
    controlLayout->addWidget(examples);
    auto* editorPane = new QWidget;
    QBoxLayout* editorLayout = makeBoxLayout(Qt::Vertical, editorPane);
    editorLayout->addWidget(m_editor, 1);
    editorLayout->addLayout(controlLayout);
    makeBoxLayout(Qt::Vertical, this)
        ->addWidget(new StoredSplitter("heap-query", Qt::Vertical, editorPane, m_table, {3000, 7000}));
    setFocusProxy(m_editor);
    m_cancelButton->hide();

    connect(m_runButton, &QPushButton::clicked, this, &QueryView::startQuery);
    for (const Qt::Key key : {Qt::Key_Return, Qt::Key_Enter})
        new QShortcut(Qt::CTRL | key, this, this, &QueryView::startQuery);
    connect(m_cancelButton, &QPushButton::clicked, this, [this] {
        m_canceller.cancelTask();
        m_cancelButton->hide();
        showStatus(tr("The query was cancelled."));
    });
    connect(examples, &QComboBox::activated, this, [this, examples](int index) {
        m_editor->selectAll(); // Unlike setPlainText(), this can be undone.
        m_editor->insertPlainText(examples->itemData(index).toString());
        startQuery();
    });
}

QueryView::QueryResult QueryView::runQuery(const heapdump::HeapDump& dump, const std::string& sql,
                                           const std::stop_token& stop)
{
    try {
        const auto startTime = std::chrono::steady_clock::now();
        heapdump::Query query(dump, sql, stop);
        std::vector<TreeRow> rows;
        std::optional<std::vector<heapdump::QueryValue>> values;
        while ((values = query.readRow()) && rows.size() < maxQueryRowCount) {
            rows.push_back(makeQueryRow(query, *values));
            rows.back().key = rows.size();
        }
        const QString rowCount = toQString(formatCount(rows.size(), "row"));
        return {.columns = makeQueryColumns(query.getColumnNames(), rows),
                .rows = makeRowSource(std::move(rows)),
                .message = values
                    ? tr("Only the first %1. \"gclens heap --query\" has no limit.").arg(rowCount)
                    : tr("%1 in %2")
                          .arg(rowCount,
                               toQString(formatDuration(std::chrono::steady_clock::now() - startTime)))};
    } catch (const heapdump::QueryError& error) {
        return {.message = toQString(error.what()), .errorOffset = error.offset};
    }
}

void QueryView::startQuery()
{
    const std::string sql = m_editor->toPlainText().toStdString();
    m_cancelButton->show();
    showStatus(tr("Running…"));
    const std::stop_token stop = m_canceller.renewToken();
    runFallibleTask(
        this, stop, [dump = m_dump, sql, stop] { return runQuery(*dump, sql, stop); },
        [this, sql](const std::expected<QueryResult, QString>& result) {
            showResult(result ? *result : QueryResult{.message = result.error()}, sql);
        });
}

void QueryView::showResult(const QueryResult& result, const std::string& sql)
{
    m_cancelButton->hide();
    showStatus(result.message, !result.rows);
    m_table->setColumns(result.columns);
    if (result.rows)
        m_table->setSource(result.rows);
    if (!result.errorOffset || m_editor->toPlainText() != toQString(sql))
        return;
    QTextCursor cursor = m_editor->textCursor();
    cursor.setPosition(static_cast<int>(toQString(sql.substr(0, *result.errorOffset)).size()));
    cursor.movePosition(QTextCursor::EndOfWord, QTextCursor::KeepAnchor);
    m_editor->setTextCursor(cursor);
    m_editor->setFocus();
}

void QueryView::showStatus(const QString& text, bool isError)
{
    m_status->setText(text);
    m_status->setHealth(isError ? Health::Critical : Health::Unrated);
}

} // namespace gclens
