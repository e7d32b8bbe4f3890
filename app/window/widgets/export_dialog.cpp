#include "app/window/widgets/export_dialog.h"

#include "app/report/output.h"
#include "app/window/widgets/styling.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QPushButton>
#include <QSpinBox>

namespace gclens {
namespace {

constexpr QSize previewSize(720, 405);

QSpinBox* makePixelSpinBox(int value)
{
    auto* box = new QSpinBox;
    box->setRange(minImageSidePixels, maxImageSidePixels);
    box->setSingleStep(100);
    box->setSuffix(QStringLiteral(" px"));
    box->setKeyboardTracking(false);
    box->setValue(value);
    return box;
}

} // namespace

ExportDialog::ExportDialog(ChartRequest request, QWidget* parent)
    : QDialog(parent)
    , m_request(std::move(request))
    , m_kind(new QComboBox)
    , m_format(new QComboBox)
    , m_theme(new QComboBox)
    , m_width(makePixelSpinBox(m_request.size.width()))
    , m_height(makePixelSpinBox(m_request.size.height()))
    , m_preview(new QLabel)
    , m_errorLabel(makeParagraphLabel())
{
    setWindowTitle(tr("Export chart"));
    for (const ChartKindInfo& info : getAllChartKinds()) {
        if (info.kind == m_request.options.kind || m_request.charts->hasContent(info.kind))
            m_kind->addItem(info.kind == ChartKind::Overview && m_request.options.tracks
                                ? tr("Current tracks")
                                : toQString(info.title),
                            static_cast<int>(info.kind));
    }
    m_kind->setObjectName(QStringLiteral("kind"));
    m_kind->setCurrentIndex(m_kind->findData(static_cast<int>(m_request.options.kind)));
    m_format->setObjectName(QStringLiteral("format"));
    m_format->addItems({QStringLiteral("PNG"), QStringLiteral("SVG"), QStringLiteral("PDF")});
    m_theme->addItems({tr("Light"), tr("Dark")});
    m_theme->setCurrentIndex(static_cast<int>(m_request.options.appearance));
    m_preview->setFixedSize(previewSize);
    m_preview->setAlignment(Qt::AlignCenter);
    m_errorLabel->setObjectName(QStringLiteral("error"));

    auto* form = new QFormLayout;
    form->addRow(tr("C&hart:"), m_kind);
    form->addRow(tr("&Format:"), m_format);
    form->addRow(tr("&Theme:"), m_theme);
    form->addRow(tr("&Width:"), m_width);
    form->addRow(tr("H&eight:"), m_height);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* saveButton = buttons->addButton(tr("&Save…"), QDialogButtonBox::AcceptRole);
    QPushButton* copyButton = buttons->addButton(tr("C&opy to clipboard"), QDialogButtonBox::ActionRole);
    saveButton->setObjectName(QStringLiteral("save"));
    copyButton->setObjectName(QStringLiteral("copy"));
    auto* grid = new QGridLayout(this);
    grid->addLayout(form, 0, 0);
    grid->addWidget(m_preview, 0, 1);
    grid->addWidget(m_errorLabel, 1, 0, 1, 2);
    grid->addWidget(buttons, 2, 0, 1, 2);

    for (const QComboBox* box : {m_kind, m_theme})
        connect(box, &QComboBox::currentIndexChanged, this, &ExportDialog::updatePreview);
    for (const QSpinBox* box : {m_width, m_height})
        connect(box, &QSpinBox::valueChanged, this, &ExportDialog::updatePreview);
    connect(buttons, &QDialogButtonBox::accepted, this, &ExportDialog::promptForOutputPath);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(copyButton, &QPushButton::clicked, this, &ExportDialog::copyToClipboard);
    updatePreview();
}

void ExportDialog::reject()
{
    if (isEnabled())
        QDialog::reject();
}

ChartOptions ExportDialog::getSelectedOptions() const
{
    ChartOptions options = m_request.options;
    options.kind = static_cast<ChartKind>(m_kind->currentData().toInt());
    options.appearance = static_cast<Appearance>(m_theme->currentIndex());
    return options;
}

ChartRequest ExportDialog::makeChartRequest() const
{
    return {m_request.charts, getSelectedOptions(), m_request.jvmName, {m_width->value(), m_height->value()}};
}

void ExportDialog::updatePreview()
{
    const auto drawPreview = [maxSize = previewSize * devicePixelRatio()](const PreparedChart& chart) {
        // Render at up to 2.5 times the preview size: a smaller image loses thin lines, and a larger one is
        // slow.
        const QSize displaySize = chart.size.scaled(maxSize, Qt::KeepAspectRatio);
        return renderChartImage(chart, std::min(1.0, 2.5 * displaySize.width() / chart.size.width()))
            .scaled(displaySize, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    };
    m_previewTask.start(
        [request = makeChartRequest(), drawPreview] { return drawOrDefer<QImage>(request, drawPreview); });
}

void ExportDialog::showPreview(const QImage& image)
{
    QPixmap preview = QPixmap::fromImage(image);
    preview.setDevicePixelRatio(devicePixelRatio());
    m_preview->setPixmap(preview);
}

void ExportDialog::promptForOutputPath()
{
    const QString suffix = m_format->currentText().toLower();
    const QString logName
        = QFileInfo(toQString(m_request.charts->getLog().sources.front().name)).completeBaseName();
    auto* fileDialog = new QFileDialog(this, tr("Save chart"), {},
                                       QStringLiteral("%1 (*.%2)").arg(m_format->currentText(), suffix));
    fileDialog->setAttribute(Qt::WA_DeleteOnClose);
    fileDialog->setAcceptMode(QFileDialog::AcceptSave);
    fileDialog->setDefaultSuffix(suffix);
    fileDialog->selectFile(
        QStringLiteral("%1-%2.%3")
            .arg(logName, toQString(getChartKindInfo(getSelectedOptions().kind).name), suffix));
    connect(fileDialog, &QFileDialog::fileSelected, this, &ExportDialog::saveChart);
    fileDialog->open();
}

void ExportDialog::saveChart(const QString& path)
{
    const std::string encodedPath = QFile::encodeName(path).toStdString();
    const ImageFormat format
        = detectImageFormat(encodedPath).value_or(static_cast<ImageFormat>(m_format->currentIndex()));
    const auto reportResult = [this, path](const QString& error) {
        setEnabled(true);
        m_errorLabel->setText(error);
        if (error.isEmpty()) {
            emit exported(tr("Saved %1").arg(path));
            accept();
        }
    };
    // PNG compression takes longer than drawing, and never requires the GUI thread.
    using Drawing = std::variant<QImage, QByteArray>;
    const auto drawContent = [format, request = makeChartRequest()] {
        return drawOrDefer<Drawing>(request, [format](const PreparedChart& chart) {
            return format == ImageFormat::Png ? Drawing(renderChartImage(chart))
                                              : Drawing(renderChart(chart, format));
        });
    };
    const auto enableDialog = [this] { setEnabled(true); };
    const auto saveDrawing = [=, this](const DeferredDrawing<Drawing>& getDrawing) {
        const auto writeChart = [encodedPath, charts = m_request.charts, drawing = getDrawing()] {
            const auto outputPath = OutputPath::validate(encodedPath);
            if (!outputPath)
                return toQString(outputPath.error());
            return toQString(writeFile(*outputPath, charts->getLog(), [&](Output& output) {
                const auto* image = std::get_if<QImage>(&drawing);
                output.write((image ? toPng(*image) : std::get<QByteArray>(drawing)).toStdString());
            }));
        };
        runAsync(this, writeChart, reportResult, enableDialog);
    };
    setEnabled(false);
    runAsync(this, drawContent, saveDrawing, enableDialog);
}

void ExportDialog::copyToClipboard()
{
    const auto reportSuccess = [this] {
        emit exported(tr("Chart copied to the clipboard"));
        accept();
    };
    setEnabled(false);
    copyChartToClipboard(this, makeChartRequest(), reportSuccess, [this] { setEnabled(true); });
}

} // namespace gclens
