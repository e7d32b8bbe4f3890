#pragma once

#include "app/window/heap/fallible_task.h"
#include "live/jvm_settings.h"
#include "workspace/artifact.h"

#include <QWidget>

class QCheckBox;
class QLabel;
class QLineEdit;

namespace gclens {

class TableView;

/// The flags, arguments and system properties of a JVM. It asks a running JVM for them each time it is shown.
class JvmSettingsView : public QWidget {
    Q_OBJECT

public:
    JvmSettingsView();

    /// Returns false if `jvm` is not running and has no list of flags.
    bool setJvm(const JvmInstance& jvm);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void loadSettings();
    void showSettings(const live::JvmSettings& settings);
    void filterRows();

    std::shared_ptr<const Artifact> m_artifact;
    QLabel* m_statusLabel;
    QLineEdit* m_filterField;
    QCheckBox* m_changedOnlyBox;
    TableView* m_flagTable;
    TableView* m_argumentTable;
    TableView* m_propertyTable;
    TaskCanceller m_canceller;
};

} // namespace gclens
