#pragma once

#include <QDialog>

class QLineEdit;
class QPlainTextEdit;
class QRadioButton;

namespace gclens {

/// Asks for the range, the notes and the file of an incident report. Every field has a default, so Enter
/// saves a PDF of the visible range.
class ReportDialog : public QDialog {
    Q_OBJECT

public:
    /// `rangeText` describes the visible range. It is std::nullopt if the entire log is visible.
    ReportDialog(const QString& jvmName, const std::optional<QString>& rangeText, QWidget* parent);

    bool usesVisibleRange() const;
    QString getNotes() const;
    QString getPath() const;

    void accept() override;

private:
    void browseForPath();

    QRadioButton* m_visibleRangeButton;
    QPlainTextEdit* m_notesEdit;
    QLineEdit* m_pathEdit;
    QString m_confirmedPath; ///< The user has agreed to replace this file.
};

} // namespace gclens
