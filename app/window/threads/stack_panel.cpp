#include "app/window/threads/stack_panel.h"

#include "app/window/heap/tree_table.h"
#include "app/window/widgets/labels.h"
#include "app/window/widgets/styling.h"
#include "core/formatting.h"

#include <QBoxLayout>
#include <QHeaderView>

namespace gclens {

ThreadStackPanel::ThreadStackPanel()
    : m_nameLabel(new StatusLabel(fontScale::heading, true))
    , m_propertiesLabel(makeParagraphLabel())
    , m_frames(
          new TreeTable("thread-frames", tr("Stack"),
                        {{tr("Frame"), TreeColumn::Kind::Text}, {tr("Line"), TreeColumn::Kind::Number, 6}}))
{
    m_nameLabel->setObjectName(QStringLiteral("thread-name"));
    m_propertiesLabel->setObjectName(QStringLiteral("thread-properties"));
    m_propertiesLabel->setForegroundRole(QPalette::PlaceholderText);
    m_frames->header()->hide();
    m_frames->setRootIsDecorated(false);
    m_frames->setAlternatingRowColors(false);
    QBoxLayout* headerLayout = makeBoxLayout(Qt::Vertical);
    headerLayout->setContentsMargins(spacing::medium, spacing::medium, spacing::medium, spacing::medium);
    headerLayout->setSpacing(spacing::small);
    headerLayout->addWidget(m_nameLabel);
    headerLayout->addWidget(m_propertiesLabel);
    QBoxLayout* columnLayout = makeBoxLayout(Qt::Vertical, this);
    columnLayout->addLayout(headerLayout);
    columnLayout->addWidget(makeSeparator(Qt::Horizontal));
    columnLayout->addWidget(m_frames, 1);
    connect(m_frames, &TreeTable::objectActivated, this,
            [this](std::uint32_t owner) { showThread(m_query, &m_query.getDump().threads[owner]); });
}

void ThreadStackPanel::showThread(const ThreadQuery& query, const threads::Thread* thread)
{
    m_query = query;
    m_frames->removeRows();
    m_frames->setEmptyMessage(thread ? tr("This thread has no Java frames.")
                                     : tr("Select a thread to see its stack."));
    if (!thread) {
        m_nameLabel->clear();
        m_propertiesLabel->clear();
        return;
    }
    QStringList status{toQString(toString(thread->state)), toQString(toString(classifyActivity(*thread)))};
    if (query.analysis->series.dumps.size() > 1)
        status.append(tr("dump %1").arg(query.dumpIndex + 1));
    QStringList properties{thread->isVirtual ? tr("Virtual") : thread->isDaemon ? tr("Daemon") : QString()};
    if (thread->id.hasValue())
        properties.append(tr("#%1").arg(thread->id.getCount()));
    if (thread->nativeId.hasValue())
        properties.append(tr("native id %1").arg(toQString(formatNativeId(*thread))));
    if (thread->cpuTime.hasValue())
        properties.append(tr("CPU time %1").arg(toQString(formatDuration(thread->cpuTime))));
    status.removeAll(QString());
    properties.removeAll(QString());
    const QString separator = QStringLiteral("  ·  ");
    m_nameLabel->setText(
        toQString(sanitizeText(getDisplayName(*thread).substr(0, TreeCell::maxDisplayedLength)))
            .simplified());
    m_propertiesLabel->setText(status.join(separator) + u'\n' + properties.join(separator));
    m_frames->setSource(makeFrameRows(query, *thread));
}

} // namespace gclens
