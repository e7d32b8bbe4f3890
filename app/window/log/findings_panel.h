#pragma once

#include "app/window/log/jvm_findings.h"

#include <QWidget>

class QListWidget;

namespace gclens {

class ReportTextView;

/// Shows the list of findings, and the details of the selected one below or beside it.
class FindingsPanel : public QWidget {
    Q_OBJECT

public:
    FindingsPanel(const JvmFindings& findings, Qt::Orientation orientation);

signals:
    void eventRequested(gclens::EventIndex row);
    void findingClicked(const gclens::Finding& finding, const gclens::Artifact* origin);
    /// Emitted for Enter or a double click.
    void findingActivated(const gclens::Finding& finding, const gclens::Artifact* origin);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    /// Preserves the user's selection if that finding still exists. Otherwise selects the most severe one.
    void showDiagnosis();
    void showDetail(int index);
    void updateListSize();

    const JvmFindings& m_findings;
    JvmDiagnosis m_diagnosis; ///< The displayed one.
    Qt::Orientation m_orientation;
    QListWidget* m_list;
    QWidget* m_separator;
    ReportTextView* m_detail;
};

} // namespace gclens
