#include "app/window/report/report_dialog.h"

#include "app/report/report.h"
#include "app/window/widgets/styling.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QRadioButton>
#include <QRegularExpression>
#include <QShortcut>
#include <QStandardPaths>

namespace gclens {
namespace {

/// Returns the path of a file that does not exist.
QString suggestReportPath(QString jvmName)
{
    static const QRegularExpression unsafePattern(QStringLiteral(R"([^\w.-]+)"));
    const QDir documents(QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation));
    const QString stem = (documents.exists() ? documents : QDir::home())
                             .filePath(QStringLiteral("gc-report-")
                                       + jvmName.replace(unsafePattern, QStringLiteral("-")).left(80));
    QString path = stem + QStringLiteral(".pdf");
    for (int number = 2; QFileInfo::exists(path); ++number)
        path = stem + QStringLiteral("-%1.pdf").arg(number);
    return path;
}

} // namespace

ReportDialog::ReportDialog(const QString& jvmName, const std::optional<QString>& rangeText, QWidget* parent)
    : QDialog(parent)
    , m_visibleRangeButton(new QRadioButton(rangeText.value_or(QString()).isEmpty()
                                                ? tr("&Visible range")
                                                : tr("&Visible range: %1").arg(*rangeText)))
    , m_notesEdit(new QPlainTextEdit)
    , m_pathEdit(new QLineEdit(suggestReportPath(jvmName)))
{
    setWindowTitle(tr("Incident report"));
    auto* wholeLogButton = new QRadioButton(tr("&Whole log"));
    m_visibleRangeButton->setObjectName(QStringLiteral("reportRange"));
    m_visibleRangeButton->setEnabled(rangeText.has_value());
    m_notesEdit->setObjectName(QStringLiteral("reportNotes"));
    m_notesEdit->setPlaceholderText(tr("Optional: what users saw, what had changed, what you did"));
    m_notesEdit->setTabChangesFocus(true);
    m_pathEdit->setObjectName(QStringLiteral("reportPath"));
    m_pathEdit->setToolTip(tr("The extension, .pdf or .html, selects the format"));
    auto* browseButton = new QPushButton(tr("&Browse…"));
    browseButton->setAutoDefault(false);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Save)->setObjectName(QStringLiteral("saveReport"));

    auto* pathLayout = new QHBoxLayout;
    pathLayout->addWidget(m_pathEdit, 1);
    pathLayout->addWidget(browseButton);
    auto* pathLabel = new QLabel(tr("PDF or HTML &file"));
    pathLabel->setBuddy(m_pathEdit);
    auto* layout = new QFormLayout(this);
    layout->addRow(tr("JVM"), makeParagraphLabel(jvmName));
    layout->addRow(tr("Range"), m_visibleRangeButton);
    layout->addRow(QString(), wholeLogButton);
    layout->addRow(tr("&Notes"), m_notesEdit);
    layout->addRow(pathLabel, pathLayout);
    layout->addRow(buttons);
    (rangeText ? m_visibleRangeButton : wholeLogButton)->setChecked(true);
    m_pathEdit->setFocus();
    resize(640, 340);

    connect(browseButton, &QPushButton::clicked, this, &ReportDialog::browseForPath);
    connect(buttons, &QDialogButtonBox::accepted, this, &ReportDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &ReportDialog::reject);
    // In the notes, Enter starts a line.
    connect(new QShortcut(Qt::CTRL | Qt::Key_Return, this), &QShortcut::activated, this,
            &ReportDialog::accept);
}

bool ReportDialog::usesVisibleRange() const
{
    return m_visibleRangeButton->isChecked();
}

QString ReportDialog::getNotes() const
{
    return m_notesEdit->toPlainText().trimmed();
}

QString ReportDialog::getPath() const
{
    const QString path = m_pathEdit->text();
    return detectReportFormat(path.toStdString()) ? path : path + QStringLiteral(".pdf");
}

void ReportDialog::accept()
{
    if (m_pathEdit->text().isEmpty()) {
        browseForPath();
        return;
    }
    if (getPath() == m_confirmedPath || !QFileInfo::exists(getPath())) {
        QDialog::accept();
        return;
    }
    auto* question = new QMessageBox(QMessageBox::Question, windowTitle(),
                                     tr("%1 already exists. Replace it?").arg(getPath()),
                                     QMessageBox::Yes | QMessageBox::No, this);
    question->setTextFormat(Qt::PlainText);
    question->setDefaultButton(QMessageBox::No);
    question->setAttribute(Qt::WA_DeleteOnClose);
    connect(question->button(QMessageBox::Yes), &QPushButton::clicked, this, [this] { QDialog::accept(); });
    question->open();
}

void ReportDialog::browseForPath()
{
    auto* fileDialog = new QFileDialog(this, windowTitle(), m_pathEdit->text());
    fileDialog->setAttribute(Qt::WA_DeleteOnClose);
    fileDialog->setAcceptMode(QFileDialog::AcceptSave);
    fileDialog->setNameFilters(
        {tr("PDF") + QStringLiteral(" (*.pdf)"), tr("HTML") + QStringLiteral(" (*.html)")});
    fileDialog->setDefaultSuffix(QStringLiteral("pdf"));
    connect(fileDialog, &QFileDialog::filterSelected, fileDialog, [fileDialog](const QString& filter) {
        fileDialog->setDefaultSuffix(filter.section(u'.', -1).chopped(1));
    });
    connect(fileDialog, &QFileDialog::fileSelected, this, [this](const QString& path) {
        m_confirmedPath = path;
        m_pathEdit->setText(path);
    });
    fileDialog->open();
}

} // namespace gclens
