#pragma once

#include <QObject>
#include <QTimer>

namespace gclens {

/// A row of a Running JVMs list.
struct RunningJvm {
    int pid = 0;
    QString title; ///< "4711 Orders".
    QString description; ///< "JDK 21 G1 · 1.2 GB of 4 GB · up 2 h 14 min".
    QString toolTip; ///< It changes only with the JVM's state.
};

/// Lists the JVMs of this host every few seconds, off the GUI thread.
class RunningJvms : public QObject {
    Q_OBJECT

public:
    explicit RunningJvms(QObject* parent);

    void startPolling();
    const QList<RunningJvm>& getJvms() const { return m_jvms; }

signals:
    void listUpdated();

private:
    QList<RunningJvm> m_jvms;
    QTimer m_pollTimer;
};

} // namespace gclens
