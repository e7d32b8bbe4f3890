#include "app/window/heap/inspector_panel.h"

#include "app/window/heap/member_rows.h"
#include "app/window/heap/path_view.h"
#include "app/window/heap/tree_delegate.h"
#include "app/window/heap/tree_table.h"
#include "app/window/widgets/code_line.h"
#include "app/window/widgets/icons.h"
#include "app/window/widgets/labels.h"
#include "app/window/widgets/styling.h"
#include "app/window/widgets/tabbed_pane.h"
#include "core/formatting.h"
#include "heapdump/inspection/object_lists.h"

#include <QBoxLayout>
#include <QScrollArea>
#include <QToolButton>

namespace gclens {
namespace {

std::vector<TreeColumn> makeInspectorColumns(const QString& firstTitle)
{
    return {{firstTitle, TreeColumn::Kind::Text},
            {InspectorPanel::tr("Retained"), TreeColumn::Kind::Number, 9}};
}

QString describeInspectedObject(const heapdump::HeapDump& dump, ObjectIndex object)
{
    const Bytes retainedSize = heapdump::findRetainedSize(dump, object);
    QString text = InspectorPanel::tr("%1  %2\nShallow %3  ·  %4")
                       .arg(toQString(sanitizeText(dump.graph.getDisplayClassName(object))),
                            toQString(heapdump::formatObjectId(dump.graph.getId(object))),
                            toQString(formatBytes(Bytes(dump.graph.getShallowSize(object)))),
                            retainedSize.hasValue()
                                ? InspectorPanel::tr("Retained %1").arg(toQString(formatBytes(retainedSize)))
                                : dump.pathTree.getReachability(object) == heapdump::Reachability::Weak
                                ? InspectorPanel::tr("Weakly reachable")
                                : InspectorPanel::tr("Unreachable"));
    if (const auto roots = dump.graph.findRoots(object); !roots.empty())
        text += InspectorPanel::tr("\nGC root: %1")
                    .arg(toQString(sanitizeText(heapdump::describeRoot(dump.graph, roots.front()))));
    return text;
}

} // namespace

InspectorPanel::InspectorPanel(DumpPtr dump)
    : m_dump(std::move(dump))
    , m_backButton(makeIconButton(makeIcon(IconShape::Back), tr("Back (Alt+Left)")))
    , m_forwardButton(makeIconButton(makeIcon(IconShape::Forward), tr("Forward (Alt+Right)")))
    , m_title(new StatusLabel(fontScale::heading, true))
    , m_description(makeParagraphLabel(tr("Select an object to inspect it.")))
    , m_value(makeParagraphLabel())
    , m_tabs(new TabbedPane("inspector-tabs", tr("Inspector")))
    , m_members(
          new TreeTable("inspector-members", tr("Contents"), makeInspectorColumns(tr("Field or entry"))))
    , m_referrers(new TreeTable("inspector-referrers", tr("Incoming references"),
                                makeInspectorColumns(tr("Field of referrer"))))
    , m_path(new PathView("inspector-path"))
{
    m_backButton->setObjectName(QStringLiteral("inspector-back"));
    m_forwardButton->setObjectName(QStringLiteral("inspector-forward"));
    m_title->setObjectName(QStringLiteral("inspector-title"));
    m_title->setText(tr("Inspector"));
    m_description->setObjectName(QStringLiteral("inspector-description"));
    m_description->setForegroundRole(QPalette::PlaceholderText);
    m_value->setObjectName(QStringLiteral("inspector-value"));
    m_value->setMaximumHeight(6 * fontMetrics().lineSpacing());
    m_value->setAlignment(Qt::AlignTop);
    m_members->setEmptyMessage(tr("No fields or elements"));
    m_referrers->setEmptyMessage(tr("No object refers to it."));

    auto* pathCanvas = new QWidget;
    QBoxLayout* pathLayout = makeBoxLayout(Qt::Vertical, pathCanvas);
    pathLayout->setContentsMargins(QMargins() + spacing::small);
    pathLayout->addWidget(m_path);
    pathLayout->addStretch(1);
    auto* pathArea = new QScrollArea;
    pathArea->setWidget(pathCanvas);
    pathArea->setWidgetResizable(true);
    pathArea->setFrameShape(QFrame::NoFrame);
    setBackground(pathCanvas, QPalette::Base);
    m_tabs->addTab(m_members, tr("Contents"));
    m_tabs->addTab(m_referrers, tr("Incoming"));
    m_tabs->addTab(pathArea, tr("Root path"));
    m_tabs->hide();

    QBoxLayout* titleLayout = makeBoxLayout(Qt::Horizontal);
    titleLayout->addWidget(m_title, 1);
    QBoxLayout* headerLayout = makeBoxLayout(Qt::Vertical);
    headerLayout->setContentsMargins(spacing::large, spacing::small, spacing::small, 0);
    headerLayout->setSpacing(2);
    headerLayout->addLayout(titleLayout);
    headerLayout->addWidget(m_description);
    headerLayout->addWidget(m_value);
    QBoxLayout* columnLayout = makeBoxLayout(Qt::Vertical, this);
    columnLayout->addLayout(headerLayout);
    columnLayout->addWidget(m_tabs, 1000);
    columnLayout->addStretch(1);
    setMinimumWidth(280);

    for (const auto& [button, offset] : {std::pair(m_backButton, -1), {m_forwardButton, 1}}) {
        button->setEnabled(false);
        titleLayout->addWidget(button);
        connect(button, &QToolButton::clicked, this, [this, offset] { moveInHistory(offset); });
    }
    for (TreeTable* table : {m_members, m_referrers}) {
        table->setExpandsOnDoubleClick(false);
        connect(table, &TreeTable::objectActivated, this, &InspectorPanel::showObject);
    }
    connect(m_path, &PathView::objectActivated, this, &InspectorPanel::showObject);
    connect(m_tabs, &QTabWidget::currentChanged, this, &InspectorPanel::loadCurrentTab);
}

void InspectorPanel::showObject(ObjectIndex object)
{
    if (m_history.value(m_historyIndex, noObject) == object)
        return;
    m_history.resize(++m_historyIndex);
    m_history.append(object);
    showCurrentObject();
}

void InspectorPanel::moveInHistory(int offset)
{
    if (m_history.value(m_historyIndex + offset, noObject) == noObject)
        return;
    m_historyIndex += offset;
    showCurrentObject();
}

void InspectorPanel::showCurrentObject()
{
    const ObjectIndex object = m_history[m_historyIndex];
    m_backButton->setEnabled(m_historyIndex > 0);
    m_forwardButton->setEnabled(m_historyIndex + 1 < m_history.size());
    const QString className = toQString(sanitizeText(m_dump->graph.getDisplayClassName(object)));
    m_title->setText((m_dump->graph.isClassObject(object) ? tr("class ") : QString())
                     + className.mid(findSimpleNameOffset(className)));
    m_description->setText(describeInspectedObject(*m_dump, object));
    runFallibleTask(
        this, m_valueTask.renewToken(),
        [dump = m_dump, object] {
            return toQString(sanitizeText(heapdump::ObjectInspector(dump->graph)
                                              .summarizeObject(object, TreeCell::maxDisplayedLength)));
        },
        [this](const std::expected<QString, QString>& text) {
            m_value->setText(text ? *text : text.error());
            m_value->setHidden(m_value->text().isEmpty());
        });
    m_isTabLoaded = {};
    m_tabs->show();
    loadCurrentTab();
}

void InspectorPanel::loadCurrentTab()
{
    if (m_history.isEmpty()
        || std::exchange(m_isTabLoaded.at(static_cast<std::size_t>(m_tabs->currentIndex())), true))
        return;
    const ObjectIndex object = m_history[m_historyIndex];
    if (auto* table = qobject_cast<TreeTable*>(m_tabs->currentWidget())) {
        table->removeRows();
        table->setSource(table == m_members ? makeMemberSource(m_dump, object)
                                            : makeReferrerSource(m_dump, object));
        return;
    }
    runFallibleTask(
        this, m_pathTask.renewToken(), [dump = m_dump, object] { return dump->findPath(object); },
        [this](const std::expected<heapdump::RootPath, QString>& path) {
            m_path->setVisible(path.has_value()); // The value's label shows why the file is unreadable.
            if (path)
                m_path->showPath(*m_dump, *path);
        });
}

} // namespace gclens
