#include "app/window/log/raw_log_panel.h"

#include "app/window/widgets/styling.h"
#include "core/formatting.h"
#include "logparse/analysis/navigation.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QFontDatabase>
#include <QKeyEvent>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QScrollBar>
#include <QTextBlock>

namespace gclens {
namespace {

constexpr std::uint32_t contextLineCount = 300; // Lines shown before and after the highlighted line.

} // namespace

RawLogPanel::RawLogPanel(DocumentPtr document, QWidget* parent)
    : QWidget(parent)
    , m_document(std::move(document))
    , m_caption(makeParagraphLabel())
    , m_locationLabel(makePlainLabel())
    , m_searchField(new QLineEdit)
    , m_text(new QPlainTextEdit)
{
    m_caption->setObjectName(QStringLiteral("line-caption"));
    m_caption->setContentsMargins(8, 4, 8, 2);
    m_locationLabel->setObjectName(QStringLiteral("line-location"));
    m_text->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    m_locationLabel->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_searchField->setObjectName(QStringLiteral("search"));
    m_searchField->setPlaceholderText(tr("Find in raw log"));
    m_searchField->setAccessibleName(m_searchField->placeholderText());
    m_text->setObjectName(QStringLiteral("raw"));
    m_text->setAccessibleName(tr("Raw log"));
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    m_text->setLineWrapMode(QPlainTextEdit::NoWrap);
    m_text->setUndoRedoEnabled(false);
    m_text->setFrameShape(QFrame::NoFrame);
    m_text->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    m_text->installEventFilter(this);
    m_text->viewport()->installEventFilter(this);

    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(8, 2, 4, 3);
    bar->setSpacing(8);
    bar->addWidget(m_locationLabel, 3);
    bar->addWidget(m_searchField, 2);
    auto* columnLayout = new QVBoxLayout(this);
    columnLayout->setContentsMargins({});
    columnLayout->setSpacing(0);
    columnLayout->addWidget(m_caption);
    columnLayout->addLayout(bar);
    columnLayout->addWidget(m_text, 1);

    connect(m_searchField, &QLineEdit::returnPressed, this, &RawLogPanel::startSearch);
    connect(&m_progressTimer, &QTimer::timeout, this, [this] {
        m_locationLabel->setText(
            tr("Searching… %1 %").arg(static_cast<int>(m_progress->getRatio().value_or(0) * 100)));
    });
}

RawLogPanel::~RawLogPanel()
{
    m_searchStopSource.request_stop();
}

void RawLogPanel::showEvent(QShowEvent* /*event*/)
{
    if (!m_hasRequestedText)
        showLine({0, 0}, {});
}

void RawLogPanel::setDocument(const DocumentPtr& document)
{
    m_document = document;
    const SourceLocation next{m_firstLine.sourceIndex, m_firstLine.lineNumber + m_displayedLineCount};
    if (m_displayedLineCount == 0 || m_displayedLineCount >= 2 * contextLineCount)
        return;
    const auto readNewLines
        = [updatedDocument = m_document, next] { return readExcerpt(updatedDocument->text, next); };
    runAsync(this, readNewLines, [this, next](const Excerpt& excerpt) {
        const std::size_t skippedLineCount
            = std::min<std::size_t>(next.lineNumber - excerpt.firstLine.lineNumber, excerpt.lines.size());
        if (next == SourceLocation{m_firstLine.sourceIndex, m_firstLine.lineNumber + m_displayedLineCount})
            appendLines(
                {excerpt.lines.begin() + static_cast<std::ptrdiff_t>(skippedLineCount), excerpt.lines.end()});
    });
}

void RawLogPanel::showEventLine(EventIndex row)
{
    if (!m_isSelectingEvent) // If the selection originated in this panel, keep the scroll position.
        showLine(m_document->log.events.getLocation(row), {});
}

RawLogPanel::Excerpt RawLogPanel::readExcerpt(const LogText& text, SourceLocation position)
{
    Excerpt excerpt{{position.sourceIndex,
                     position.lineNumber > contextLineCount ? position.lineNumber - contextLineCount : 1},
                    position};
    try {
        excerpt.lines = text.readLines(excerpt.firstLine, std::size_t{2} * contextLineCount);
    } catch (const InputError& error) {
        excerpt.error = toQString(error.what());
    }
    return excerpt;
}

void RawLogPanel::showLine(SourceLocation position, const QString& caption)
{
    m_searchStopSource.request_stop();
    m_hasRequestedText = true;
    m_caption->setText(caption);
    m_caption->setHidden(caption.isEmpty());
    m_excerptTask.start([document = m_document, position] { return readExcerpt(document->text, position); });
}

void RawLogPanel::focusSearch()
{
    m_searchField->setFocus();
    m_searchField->selectAll();
}

void RawLogPanel::startSearch()
{
    m_searchStopSource.request_stop();
    m_searchStopSource = {};
    m_locationLabel->setText(tr("Searching…"));
    m_progress = std::make_shared<Progress>();
    m_progressTimer.start(100ms);
    m_excerptTask.start([document = m_document, text = m_searchField->text().toStdString(),
                         from = m_highlightedLine, progress = m_progress,
                         stopToken = m_searchStopSource.get_token()] {
        Excerpt excerpt{.error = tr("No match for \"%1\".").arg(toQString(text))};
        try {
            if (const std::optional<SourceLocation> found
                = document->text.findText(text, from, *progress, stopToken))
                excerpt = readExcerpt(document->text, *found);
        } catch (const std::exception& error) {
            excerpt.error = toQString(error.what());
        }
        excerpt.isSearchResult = true;
        return excerpt;
    });
}

void RawLogPanel::showExcerpt(const Excerpt& excerpt)
{
    m_progressTimer.stop();
    if (!excerpt.highlightedLine) {
        m_locationLabel->setText(excerpt.error);
        emit textShown();
        return;
    }
    m_firstLine = excerpt.firstLine;
    m_highlightedLine = *excerpt.highlightedLine;
    const QString file
        = QFileInfo(toQString(m_document->log.sources[m_firstLine.sourceIndex].name)).fileName();
    const QString locationText = m_highlightedLine.lineNumber > 0
        ? tr("Line %1 of %2").arg(m_highlightedLine.lineNumber).arg(file)
        : file;
    m_locationLabel->setText(
        fontMetrics().elidedText(locationText, Qt::ElideMiddle, m_locationLabel->width()));
    m_text->setLineWrapMode(excerpt.error.isEmpty() ? QPlainTextEdit::NoWrap : QPlainTextEdit::WidgetWidth);
    m_text->setPlainText(excerpt.error);
    m_displayedLineCount = 0;
    appendLines(excerpt.lines);
    m_text->moveCursor(QTextCursor::Start);
    if (m_highlightedLine.lineNumber > 0 && excerpt.error.isEmpty()) {
        const auto index = static_cast<int>(m_highlightedLine.lineNumber - m_firstLine.lineNumber);
        QTextEdit::ExtraSelection highlight{QTextCursor(m_text->document()->findBlockByNumber(index)), {}};
        highlight.format.setBackground(QColor(64, 150, 230, 70)); // Translucent, to suit both themes.
        highlight.format.setProperty(QTextFormat::FullWidthSelection, true);
        m_text->setTextCursor(highlight.cursor);
        m_text->setExtraSelections({highlight});
        m_text->verticalScrollBar()->setValue(index - 1);
    }
    if (excerpt.isSearchResult)
        selectEventAt(m_highlightedLine);
    emit textShown();
}

void RawLogPanel::appendLines(const std::vector<std::string>& lines)
{
    const auto width
        = static_cast<int>(QString::number(m_firstLine.lineNumber + 3 * contextLineCount).size());
    QString text;
    for (std::string line : lines) {
        std::ranges::replace(line, '\t', ' ');
        text += m_displayedLineCount > 0 ? QStringLiteral("\n") : QString();
        // Replace U+2029 (paragraph separator), which would split the line into two text blocks.
        text += QString::number(m_firstLine.lineNumber + m_displayedLineCount++).rightJustified(width)
            + QStringLiteral("  ") + toQString(sanitizeText(line)).replace(QChar::ParagraphSeparator, u' ');
    }
    QTextCursor end(m_text->document());
    end.movePosition(QTextCursor::End);
    end.insertText(text);
}

void RawLogPanel::selectEventAt(SourceLocation position)
{
    if (const std::optional<EventIndex> row = findEventAt(m_document->log, position)) {
        m_isSelectingEvent = true;
        emit eventSelected(*row);
        m_isSelectingEvent = false;
    }
}

bool RawLogPanel::eventFilter(QObject* watched, QEvent* event)
{
    const bool isReturnKey
        = event->type() == QEvent::KeyPress && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Return;
    if (!isReturnKey && (event->type() != QEvent::MouseButtonDblClick || watched != m_text->viewport()))
        return QWidget::eventFilter(watched, event);
    const SourceLocation position{m_firstLine.sourceIndex,
                                  m_firstLine.lineNumber
                                      + static_cast<std::uint32_t>(m_text->textCursor().blockNumber())};
    if (const std::optional<EventIndex> row = findEventAt(m_document->log, position))
        emit eventSelected(*row);
    return true;
}

} // namespace gclens
