#include "app/window/live/running_jvms.h"

#include "app/window/heap/fallible_task.h"
#include "app/window/widgets/styling.h"
#include "core/formatting.h"
#include "live/discovery.h"

namespace gclens {
namespace {

RunningJvm describeRunningJvm(const live::JvmSummary& jvm)
{
    JvmInfo info;
    info.version = jvm.version;
    QStringList parts;
    if (const std::optional<int> version = info.getMajorVersion())
        parts.append(RunningJvms::tr("JDK %1 %2").arg(*version).arg(toQString(toString(jvm.collector))));
    if (jvm.usedHeap.hasValue())
        parts.append(RunningJvms::tr("%1 of %2")
                         .arg(toQString(formatBytes(jvm.usedHeap)), toQString(formatBytes(jvm.maxHeap))));
    parts += {RunningJvms::tr("up %1").arg(toQString(formatDuration(jvm.uptime))), toQString(jvm.userName),
              toQString(jvm.formatRemarks())};
    parts.removeAll(QString());
    return {jvm.pid, toQString(jvm.formatTitle()), parts.join(u"  ·  "),
            toQString(sanitizeText(jvm.mainClass + '\n' + jvm.unavailableReason)).trimmed()};
}

QList<RunningJvm> listRunningJvms()
{
    QList<RunningJvm> jvms;
    for (const live::JvmSummary& jvm : live::listJvms())
        jvms.append(describeRunningJvm(jvm));
    return jvms;
}

} // namespace

RunningJvms::RunningJvms(QObject* parent)
    : QObject(parent)
{
    m_pollTimer.setSingleShot(true);
    connect(&m_pollTimer, &QTimer::timeout, this, &RunningJvms::startPolling);
}

void RunningJvms::startPolling()
{
    runFallibleTask(this, {}, listRunningJvms, [this](const std::expected<QList<RunningJvm>, QString>& jvms) {
        m_jvms = jvms.value_or(m_jvms);
        m_pollTimer.start(3s);
        emit listUpdated();
    });
}

} // namespace gclens
