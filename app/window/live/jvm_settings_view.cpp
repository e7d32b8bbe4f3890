#include "app/window/live/jvm_settings_view.h"

#include "app/report/jvm_settings_report.h"
#include "app/window/widgets/styling.h"
#include "app/window/widgets/tabbed_pane.h"
#include "app/window/widgets/table_view.h"
#include "workspace/importers/jvm_settings_importer.h"
#include "workspace/live/live_source.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QHeaderView>
#include <QLineEdit>

namespace gclens {
namespace {

constexpr int flagOriginColumn = 2;

bool isChangedFlagRow(const QAbstractItemModel& model, int row)
{
    return model.index(row, flagOriginColumn).data().toString() != u"default";
}

} // namespace

JvmSettingsView::JvmSettingsView()
    : m_statusLabel(makeParagraphLabel())
    , m_filterField(new QLineEdit)
    , m_changedOnlyBox(new QCheckBox(tr("Changed flags only")))
    , m_flagTable(new TableView(tr("JVM flags")))
    , m_argumentTable(new TableView(tr("JVM arguments")))
    , m_propertyTable(new TableView(tr("System properties")))
{
    m_statusLabel->setObjectName(QStringLiteral("flag-status"));
    m_statusLabel->setForegroundRole(QPalette::PlaceholderText);
    m_filterField->setObjectName(QStringLiteral("flag-filter"));
    m_filterField->setPlaceholderText(tr("Filter by name"));
    m_filterField->setAccessibleName(m_filterField->placeholderText());
    m_filterField->setClearButtonEnabled(true);
    m_filterField->setMaximumWidth(fontMetrics().averageCharWidth() * 32);
    m_flagTable->setObjectName(QStringLiteral("jvm-flags"));
    m_propertyTable->setObjectName(QStringLiteral("jvm-properties"));
    connect(m_filterField, &QLineEdit::textChanged, this, &JvmSettingsView::filterRows);
    connect(m_changedOnlyBox, &QCheckBox::toggled, this, &JvmSettingsView::filterRows);

    QBoxLayout* rowLayout = makeBoxLayout(Qt::Horizontal);
    rowLayout->setContentsMargins(spacing::large, spacing::medium, spacing::large, spacing::small);
    rowLayout->setSpacing(spacing::large);
    rowLayout->addWidget(makePlainLabel(tr("Current flags"), fontScale::heading, true));
    rowLayout->addWidget(m_statusLabel, 1);
    rowLayout->addWidget(m_changedOnlyBox);
    rowLayout->addWidget(m_filterField);
    auto* tabs = new TabbedPane("jvm-settings", tr("Flags, arguments and properties"));
    for (TableView* table : {m_flagTable, m_argumentTable, m_propertyTable}) {
        tabs->addTab(table, table->accessibleName());
        table->horizontalHeader()->setStretchLastSection(true);
        table->horizontalHeader()->setResizeContentsPrecision(100);
    }
    QBoxLayout* columnLayout = makeBoxLayout(Qt::Vertical, this);
    columnLayout->addLayout(rowLayout);
    columnLayout->addWidget(tabs, 1);
}

bool JvmSettingsView::setJvm(const JvmInstance& jvm)
{
    std::shared_ptr<const Artifact> artifact = jvm.findArtifact<RunningJvmArtifact>();
    artifact = artifact ? artifact : jvm.findArtifact<JvmSettingsArtifact>();
    if (std::exchange(m_artifact, artifact) != artifact && isVisible())
        loadSettings();
    return artifact != nullptr;
}

void JvmSettingsView::showEvent(QShowEvent* /*event*/)
{
    loadSettings();
}

void JvmSettingsView::loadSettings()
{
    if (const auto* file = dynamic_cast<const JvmSettingsArtifact*>(m_artifact.get()))
        showSettings(file->settings);
    const auto* running = dynamic_cast<const RunningJvmArtifact*>(m_artifact.get());
    if (!running)
        return;
    m_statusLabel->setText(tr("Asking the JVM…"));
    const std::stop_token stop = m_canceller.renewToken();
    runFallibleTask(
        this, stop, [jvm = running->jvm, stop] { return live::readJvmSettings(*jvm, {.stop = stop}); },
        [this](const std::expected<live::JvmSettings, QString>& settings) {
            if (settings)
                showSettings(*settings);
            else
                m_statusLabel->setText(settings.error());
        });
}

void JvmSettingsView::showSettings(const live::JvmSettings& settings)
{
    m_statusLabel->setText(
        tr("%1. Values that can hold passwords are hidden.").arg(toQString(describeFlagCounts(settings))));
    const auto toHeader = [](const QStringList& titles) {
        std::vector<std::string> header;
        for (const QString& title : titles)
            header.push_back(title.toStdString());
        return header;
    };
    TextTable flags{toHeader({tr("Flag"), tr("Value"), tr("Origin"), tr("Category")})};
    for (const bool isChanged : {true, false}) {
        for (const live::JvmSettings::Flag& flag : settings.flags) {
            if (flag.isChanged() == isChanged)
                flags.rows.push_back({{flag.name}, {formatFlagValue(flag)}, {flag.origin}, {flag.category}});
        }
    }
    TextTable arguments{toHeader({tr("Argument")})};
    for (const std::string& argument : settings.arguments)
        arguments.rows.push_back({{argument}});
    TextTable properties{toHeader({tr("Property"), tr("Value")})};
    for (const auto& [name, value] : settings.properties)
        properties.rows.push_back({{name}, {value}});
    for (const auto& [view, table] :
         {std::pair(m_flagTable, &flags), {m_argumentTable, &arguments}, {m_propertyTable, &properties}}) {
        view->showTable(*table);
        view->setColumnWidth(0, fontMetrics().averageCharWidth() * 50);
        connect(view->model(), &QAbstractItemModel::layoutChanged, this, &JvmSettingsView::filterRows,
                Qt::UniqueConnection);
    }
    QAbstractItemModel& model = *m_flagTable->model();
    for (int row = 0; row < model.rowCount(); ++row) {
        for (int column = 0; column <= flagOriginColumn && isChangedFlagRow(model, row); ++column)
            model.setData(model.index(row, column), scaleFont(font(), 1, true), Qt::FontRole);
    }
    for (const int column : {1, flagOriginColumn})
        m_flagTable->setColumnWidth(column, fontMetrics().averageCharWidth() * (column == 1 ? 34 : 26));
    filterRows();
}

void JvmSettingsView::filterRows()
{
    for (TableView* table : {m_flagTable, m_argumentTable, m_propertyTable}) {
        const QAbstractItemModel* model = table->model();
        for (int row = 0; model && row < model->rowCount(); ++row) {
            const bool isOmitted
                = table == m_flagTable && m_changedOnlyBox->isChecked() && !isChangedFlagRow(*model, row);
            table->setRowHidden(row,
                                isOmitted
                                    || !model->index(row, 0).data().toString().contains(
                                        m_filterField->text().trimmed(), Qt::CaseInsensitive));
        }
    }
}

} // namespace gclens
