#include "app/window/widgets/report_text_view.h"

#include "app/report/tables.h"
#include "app/window/widgets/code_line.h"
#include "app/window/widgets/icons.h"
#include "app/window/widgets/styling.h"

#include <QEvent>
#include <QMimeData>
#include <QPainter>
#include <QRegularExpression>
#include <QScrollBar>
#include <QTextDocumentFragment>
#include <QTextTable>

namespace gclens {
namespace {

constexpr QSize copyButtonSize(18, 13);
constexpr QStringView copyIconName = u"copy-icon";
constexpr QStringView copyScheme = u"copy";

QPixmap renderCopyButton(double devicePixelRatio)
{
    QPixmap pixmap(copyButtonSize * devicePixelRatio);
    pixmap.setDevicePixelRatio(devicePixelRatio);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    makeIcon(IconShape::Copy).paint(&painter, QRect({}, copyButtonSize));
    return pixmap;
}

QString removeDecorations(QString text)
{
    return text.remove(wordJoiner).remove(QChar::ObjectReplacementCharacter);
}

QTextCharFormat makeBoldFormat()
{
    QTextCharFormat bold;
    bold.setFontWeight(QFont::Bold);
    return bold;
}

void insertLineBreak(QTextCursor& cursor)
{
    cursor.insertText(QString(QChar::LineSeparator), QTextCharFormat());
}

} // namespace

ReportTextView::ReportTextView(const QString& accessibleName, QWidget* parent)
    : QTextBrowser(parent)
{
    setAccessibleName(accessibleName);
    setOpenLinks(false);
    setFrameShape(NoFrame);
    document()->setDocumentMargin(spacing::large);
    connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl& url) {
        if (url.scheme() == copyScheme)
            copyToClipboard(this, m_codeItems.value(url.path().toInt()));
        else
            emit citationActivated(url.toString().toUInt());
    });
}

void ReportTextView::showBlocks(std::vector<ReportBlock> blocks)
{
    m_blocks = std::move(blocks);
    rebuildDocument();
}

void ReportTextView::showSections(const std::vector<ReportSection>& sections)
{
    std::vector<ReportBlock> blocks;
    for (const ReportSection& section : sections) {
        if (!section.title.empty())
            blocks.emplace_back(
                ReportParagraph{.text = section.title, .style = ReportParagraph::Style::Headline});
        blocks.append_range(section.blocks);
    }
    showBlocks(std::move(blocks));
}

QString ReportTextView::getText() const
{
    return removeDecorations(toPlainText());
}

void ReportTextView::changeEvent(QEvent* event)
{
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        rebuildDocument();
}

QMimeData* ReportTextView::createMimeDataFromSelection() const
{
    auto* mimeData = new QMimeData;
    mimeData->setText(removeDecorations(textCursor().selection().toPlainText()));
    return mimeData;
}

void ReportTextView::rebuildDocument()
{
    const int scrollPosition = verticalScrollBar()->value();
    clear();
    m_codeItems.clear();
    document()->addResource(QTextDocument::ImageResource, QUrl(copyIconName.toString()),
                            renderCopyButton(devicePixelRatio()));
    QTextBlockFormat blockFormat;
    blockFormat.setBottomMargin(spacing::large);
    blockFormat.setLineHeight(3, QTextBlockFormat::LineDistanceHeight);
    QTextCursor cursor(document());
    cursor.beginEditBlock();
    for (const ReportBlock& block : m_blocks) {
        if (const auto* paragraph = std::get_if<ReportParagraph>(&block)) {
            if (!cursor.atBlockStart())
                cursor.insertBlock();
            cursor.setBlockFormat(blockFormat);
            insertParagraph(cursor, *paragraph);
        } else if (const auto* table = std::get_if<TextTable>(&block); table && !table->rows.empty()) {
            insertTable(cursor, *table);
        } else if (const auto* metrics = std::get_if<ReportMetrics>(&block);
                   metrics && !metrics->tiles.empty()) {
            insertTable(cursor, buildTileTable(*metrics));
        }
    }
    cursor.endEditBlock();
    moveCursor(QTextCursor::Start);
    verticalScrollBar()->setValue(scrollPosition);
}

void ReportTextView::insertParagraph(QTextCursor& cursor, const ReportParagraph& paragraph)
{
    QTextCharFormat format;
    if (paragraph.style == ReportParagraph::Style::Muted)
        format.setForeground(palette().placeholderText());
    else if (paragraph.style == ReportParagraph::Style::Headline)
        format.setFont(scaleFont(font(), fontScale::heading, true));
    if (!paragraph.label.empty()) {
        cursor.insertText(toQString(paragraph.label), makeBoldFormat());
        if (!paragraph.text.empty())
            insertLineBreak(cursor);
    }
    insertProse(cursor, toQString(paragraph.text), format);
    for (const std::string& item : paragraph.codeItems) {
        if (!cursor.atBlockStart())
            insertLineBreak(cursor);
        insertCode(cursor, toQString(item));
    }
    for (const Citation& citation : paragraph.citations) {
        QTextCharFormat link;
        link.setAnchor(true);
        link.setAnchorHref(QString::number(citation.itemIndex));
        link.setForeground(palette().link());
        insertLineBreak(cursor);
        cursor.insertText(toQString(citation.caption), link);
    }
}

void ReportTextView::insertTable(QTextCursor& cursor, const TextTable& table)
{
    QTextTableFormat format;
    format.setBorder(0);
    format.setCellSpacing(0);
    format.setBorderCollapse(true);
    format.setBottomMargin(spacing::large);
    format.setWidth(QTextLength(QTextLength::PercentageLength, 100));
    if (table.header.empty()) // Aligns the values of consecutive property tables.
        format.setColumnWidthConstraints(
            {QTextLength(QTextLength::PercentageLength, 44), QTextLength(QTextLength::PercentageLength, 56)});
    QTextTableCellFormat cellFormat;
    cellFormat.setTopPadding(spacing::small);
    cellFormat.setBottomPadding(spacing::small);
    cellFormat.setRightPadding(spacing::large);
    cellFormat.setBottomBorder(1);
    cellFormat.setBottomBorderStyle(QTextFrameFormat::BorderStyle_Solid);
    cellFormat.setBottomBorderBrush(palette().mid());
    QTextCharFormat muted;
    muted.setForeground(palette().placeholderText());

    const int headerRowCount = table.header.empty() ? 0 : 1;
    const QTextTable* textTable = cursor.insertTable(static_cast<int>(table.rows.size()) + headerRowCount,
                                                     static_cast<int>(table.rows.front().size()), format);
    const auto fillCell = [&](int row, int column, const std::string& text, bool isCaption) {
        QTextTableCell cell = textTable->cellAt(row, column);
        cell.setFormat(cellFormat);
        QTextCursor cellCursor = cell.firstCursorPosition();
        insertProse(cellCursor, toQString(text), isCaption ? muted : QTextCharFormat());
    };
    for (int column = 0; const std::string& title : table.header)
        fillCell(0, column++, title, true);
    for (int row = headerRowCount; const std::vector<TextTable::Cell>& cells : table.rows) {
        for (int column = 0; const TextTable::Cell& cell : cells) {
            fillCell(row, column, cell.text, headerRowCount == 0 && column == 0);
            ++column;
        }
        ++row;
    }
    cursor.movePosition(QTextCursor::End);
}

void ReportTextView::insertProse(QTextCursor& cursor, const QString& text, const QTextCharFormat& format)
{
    qsizetype offset = 0;
    for (const QRegularExpressionMatch& match : findCodeInText(text)) {
        cursor.insertText(text.sliced(offset, match.capturedStart() - offset), format);
        insertCode(cursor, match.captured(match.lastCapturedIndex()));
        offset = match.capturedEnd();
    }
    cursor.insertText(text.sliced(offset), format);
}

void ReportTextView::insertCode(QTextCursor& cursor, const QString& code)
{
    QTextCharFormat codeFormat;
    codeFormat.setFont(getMonospaceFont());
    codeFormat.setBackground(blendColors(palette().base().color(), palette().text().color(), 0.08F));
    cursor.insertText(preventLineBreaks(code) + wordJoiner, codeFormat);

    QTextImageFormat button;
    button.setName(copyIconName.toString());
    button.setWidth(copyButtonSize.width());
    button.setHeight(copyButtonSize.height());
    button.setVerticalAlignment(QTextCharFormat::AlignBottom);
    button.setAnchor(true);
    button.setAnchorHref(QStringLiteral("%1:%2").arg(copyScheme).arg(m_codeItems.size()));
    button.setToolTip(tr("Copy"));
    cursor.insertImage(button);
    m_codeItems.append(code);
}

} // namespace gclens
