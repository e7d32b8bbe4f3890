#pragma once

#include "core/diagnosis/report.h"

#include <QTextBrowser>

namespace gclens {

/// Displays report paragraphs and tables as plain text. Citations are links, and each command and JVM flag is
/// followed by a button that copies it.
class ReportTextView : public QTextBrowser {
    Q_OBJECT

public:
    explicit ReportTextView(const QString& accessibleName, QWidget* parent = nullptr);

    /// Displays the paragraphs and tables in `blocks`. Preserves the scroll position.
    void showBlocks(std::vector<ReportBlock> blocks);
    /// As showBlocks(), with a heading for each section that has a title.
    void showSections(const std::vector<ReportSection>& sections);
    /// Returns the displayed text, without buttons and word joiners.
    QString getText() const;

signals:
    void citationActivated(std::uint32_t itemIndex);

protected:
    void changeEvent(QEvent* event) override;
    QMimeData* createMimeDataFromSelection() const override;

private:
    void rebuildDocument();
    void insertParagraph(QTextCursor& cursor, const ReportParagraph& paragraph);
    void insertTable(QTextCursor& cursor, const TextTable& table);
    /// Inserts `text`, and passes the commands and flags in it to insertCode().
    void insertProse(QTextCursor& cursor, const QString& text, const QTextCharFormat& format);
    void insertCode(QTextCursor& cursor, const QString& code);

    std::vector<ReportBlock> m_blocks;
    QStringList m_codeItems; ///< Indexed by the links of the copy buttons.
};

} // namespace gclens
