#pragma once

#include "app/window/shell/background.h"
#include "app/window/shell/document.h"

#include <QTimer>
#include <QWidget>

class QLabel;
class QLineEdit;
class QPlainTextEdit;

namespace gclens {

/// Shows the raw log lines around the selected event, with text search.
class RawLogPanel : public QWidget {
    Q_OBJECT

public:
    explicit RawLogPanel(DocumentPtr document, QWidget* parent = nullptr);
    ~RawLogPanel() override;
    Q_DISABLE_COPY_MOVE(RawLogPanel)

    /// Replaces the document after the log has grown.
    void setDocument(const DocumentPtr& document);
    void showEventLine(EventIndex row);
    void showLine(SourceLocation position, const QString& caption);
    void focusSearch();

signals:
    /// Emitted when the user activates a line of event `row`, or a search matches one of its lines.
    void eventSelected(gclens::EventIndex row);
    void textShown();

protected:
    void showEvent(QShowEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Excerpt {
        SourceLocation firstLine;
        std::optional<SourceLocation> highlightedLine;
        std::vector<std::string> lines;
        QString error;
        bool isSearchResult = false;
    };

    static Excerpt readExcerpt(const LogText& text, SourceLocation position);
    void startSearch();
    void showExcerpt(const Excerpt& excerpt);
    void appendLines(const std::vector<std::string>& lines);
    void selectEventAt(SourceLocation position);

    DocumentPtr m_document;
    QLabel* m_caption;
    QLabel* m_locationLabel;
    QLineEdit* m_searchField;
    QPlainTextEdit* m_text;
    SourceLocation m_firstLine;
    SourceLocation m_highlightedLine;
    std::uint32_t m_displayedLineCount = 0;
    QTimer m_progressTimer;
    std::shared_ptr<Progress> m_progress;
    bool m_hasRequestedText = false;
    bool m_isSelectingEvent = false;
    std::stop_source m_searchStopSource;
    LatestResultTask<Excerpt> m_excerptTask{this, [this](const Excerpt& excerpt) { showExcerpt(excerpt); }};
};

} // namespace gclens
