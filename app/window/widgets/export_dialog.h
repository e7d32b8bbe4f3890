#pragma once

#include "app/window/shell/background.h"
#include "app/window/widgets/chart_drawing.h"
#include "charts/gc/chart_data.h"

#include <QDialog>

class QComboBox;
class QLabel;
class QSpinBox;

namespace gclens {

/// Saves a chart of any kind to a file or copies it to the clipboard, using the range and tracks of
/// `request`.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    ExportDialog(ChartRequest request, QWidget* parent);

    /// Does nothing during a save, because the dialog must stay open to show a possible error.
    void reject() override;

signals:
    void exported(const QString& message);

private:
    ChartOptions getSelectedOptions() const;
    ChartRequest makeChartRequest() const;
    void updatePreview();
    void showPreview(const QImage& image);
    void promptForOutputPath();
    void saveChart(const QString& path);
    void copyToClipboard();

    ChartRequest m_request; ///< Without the choices in the dialog.
    QComboBox* m_kind;
    QComboBox* m_format;
    QComboBox* m_theme;
    QSpinBox* m_width;
    QSpinBox* m_height;
    QLabel* m_preview;
    QLabel* m_errorLabel;
    LatestResultTask<DeferredDrawing<QImage>> m_previewTask{
        this, [this](const DeferredDrawing<QImage>& getImage) { showPreview(getImage()); }};
};

} // namespace gclens
