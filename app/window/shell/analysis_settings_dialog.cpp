#include "app/window/shell/analysis_settings_dialog.h"

#include "app/window/widgets/styling.h"
#include "core/formatting.h"
#include "logparse/value_parsers.h"

#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLineEdit>

namespace gclens {

template <typename Value>
void AnalysisSettingsDialog::addField(const QString& label, const QString& example, Value& target,
                                      Value (*parse)(std::string_view), const std::string& initialText)
{
    auto* field = new QLineEdit(target.hasValue() ? toQString(initialText) : QString());
    field->setPlaceholderText(tr("for example %1").arg(example));
    field->setMinimumWidth(fontMetrics().averageCharWidth() * 50);
    m_form->addRow(label, field);
    m_fieldParsers.emplace_back([this, field, label, example, parse, &target] {
        if (field->isModified()) // The initial text is rounded, so parsing it would lose precision.
            target = parse(field->text().toStdString());
        if (target.hasValue() || field->text().trimmed().isEmpty())
            return true;
        m_errorLabel->setText(tr("%1 invalid value \"%2\". Expected a value such as %3.")
                                  .arg(QString(label).remove(u'&'), field->text(), example));
        field->setFocus();
        return false;
    });
}

AnalysisSettingsDialog::AnalysisSettingsDialog(LoadOptions options, const Goals& goals, QWidget* parent)
    : QDialog(parent)
    , m_options(std::move(options))
    , m_goals(goals)
    , m_form(new QFormLayout(this))
    , m_errorLabel(makeParagraphLabel())
{
    setWindowTitle(tr("Analysis settings"));
    m_form->addRow(
        makeParagraphLabel(tr("These defaults apply only if the log does not contain the value.")));
    JvmDefaults& jvmDefaults = m_options.defaults;
    Duration& jstatInterval = m_options.parsing.jstatInterval;
    addField(tr("JVM &start time:"), QStringLiteral("2027-01-03 07:00"), jvmDefaults.startTime, parseDate,
             formatIsoDateTime(jvmDefaults.startTime));
    addField(tr("Max &heap size (-Xmx):"), QStringLiteral("4g"), jvmDefaults.maxHeap, parseSize,
             formatBytes(jvmDefaults.maxHeap));
    addField(tr("Max &Metaspace size:"), QStringLiteral("256m"), jvmDefaults.maxMetaspace, parseSize,
             formatBytes(jvmDefaults.maxMetaspace));
    addField(tr("&Container memory limit:"), QStringLiteral("2g"), jvmDefaults.memoryLimit, parseSize,
             formatBytes(jvmDefaults.memoryLimit));
    addField(tr("&jstat sampling interval:"), QStringLiteral("1s"), jstatInterval, parseDuration,
             formatDuration(jstatInterval));

    auto* timeZoneField = new QLineEdit(toQString(jvmDefaults.timeZone));
    timeZoneField->setPlaceholderText(tr("from the log; or Europe/Berlin, UTC+05:30"));
    m_form->addRow(tr("Display time &zone:"), timeZoneField);
    m_fieldParsers.emplace_back([this, timeZoneField] {
        m_options.defaults.timeZone = timeZoneField->text().trimmed().toStdString();
        const auto zone = TimeZone::parse(m_options.defaults.timeZone);
        if (m_options.defaults.timeZone.empty() || zone)
            return true;
        m_errorLabel->setText(tr("Display time zone: %1.").arg(toQString(zone.error())));
        return false;
    });

    m_form->addRow(makeParagraphLabel(tr("A finding is reported if the log violates one of these goals.")));
    addField(tr("Max &pause:"), QStringLiteral("200ms"), m_goals.maxPause, parseDuration,
             formatDuration(m_goals.maxPause));
    auto* throughputField = new QDoubleSpinBox;
    throughputField->setRange(0, 100);
    throughputField->setSuffix(tr(" %"));
    throughputField->setValue(100 * (1 - m_goals.maxGcOverheadRatio));
    connect(throughputField, &QDoubleSpinBox::valueChanged, this,
            [this](double percent) { m_goals.maxGcOverheadRatio = 1 - percent / 100; });
    m_form->addRow(tr("Min &throughput in any minute:"), throughputField);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    m_form->addRow(m_errorLabel);
    m_form->addRow(buttons);
}

void AnalysisSettingsDialog::accept()
{
    if (!std::ranges::all_of(m_fieldParsers, [](const auto& parseField) { return parseField(); }))
        return;
    m_goals.maxPause = m_goals.maxPause.valueOr(Goals().maxPause);
    QDialog::accept();
}

} // namespace gclens
