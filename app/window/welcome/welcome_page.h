#pragma once

#include "app/window/live/running_jvms.h"
#include "core/io/sources.h"

#include <QWidget>

class QBoxLayout;
class QLabel;

namespace gclens {

/// The page that is shown when no source is open.
class WelcomePage : public QWidget {
    Q_OBJECT

public:
    struct Sample {
        QString title;
        QString fileName;

        Input readInput() const;
    };

    static QList<Sample> getSamples();

    explicit WelcomePage(QWidget* parent = nullptr);

    void showRunningJvms(const QList<gclens::RunningJvm>& jvms);

signals:
    void openRequested();
    void attachRequested(int pid);
    void sampleSelected(const gclens::Input& input);
    void recentSelected(const QStringList& paths);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QBoxLayout* m_recentLayout;
    QBoxLayout* m_runningLayout;
    QLabel* m_runningLabel;
    QList<int> m_listedPids;
};

} // namespace gclens
