#include "app/window/welcome/welcome_page.h"

#include "app/window/shell/loaded_source.h"
#include "app/window/shell/settings.h"
#include "app/window/welcome/logging_help.h"
#include "app/window/widgets/icons.h"
#include "app/window/widgets/styling.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QPainter>
#include <QPushButton>

namespace gclens {
namespace {

/// A button that shows a title as a link, followed by a muted detail.
class LinkButton : public QPushButton {
public:
    LinkButton(const QString& title, QString detail, IconShape iconShape = IconShape::File)
        : m_title(title)
        , m_detail(std::move(detail))
        , m_iconShape(iconShape)
    {
        setAccessibleName(title);
        setCursor(Qt::PointingHandCursor);
        setAttribute(Qt::WA_Hover);
        setAutoDefault(true); // Enter activates the focused button.
        setFixedHeight(fontMetrics().height() + spacing::large);
    }

    void setDetail(const QString& detail)
    {
        m_detail = detail;
        setAccessibleDescription(detail);
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        QPainter painter(this);
        if (underMouse())
            painter.fillRect(rect(), palette().alternateBase());
        makeIcon(m_iconShape).paint(&painter, 0, 0, 16, height());
        QRect textRect = rect().adjusted(16 + spacing::medium, 0, 0, 0);
        for (const auto& [text, role] :
             {std::pair(m_title, QPalette::Link), {m_detail, QPalette::PlaceholderText}}) {
            const QString elidedText = fontMetrics().elidedText(text, Qt::ElideMiddle, textRect.width());
            painter.setPen(palette().color(role));
            painter.drawText(textRect, Qt::AlignVCenter | Qt::TextSingleLine, elidedText);
            textRect.setLeft(textRect.left() + fontMetrics().horizontalAdvance(elidedText) + spacing::large);
        }
    }

private:
    QString m_title;
    QString m_detail;
    IconShape m_iconShape;
};

QBoxLayout* makeSectionLayout(const QString& title, QLayout* content)
{
    QBoxLayout* columnLayout = makeBoxLayout(Qt::Vertical);
    columnLayout->addWidget(makePlainLabel(title, fontScale::heading, true));
    columnLayout->addSpacing(spacing::medium);
    columnLayout->addLayout(content);
    columnLayout->addStretch();
    return columnLayout;
}

QLabel* makeMutedLabel(const QString& text)
{
    QLabel* label = makePlainLabel(text);
    label->setForegroundRole(QPalette::PlaceholderText);
    return label;
}

} // namespace

Input WelcomePage::Sample::readInput() const
{
    QFile file(QStringLiteral(":/samples/") + fileName);
    file.open(QIODevice::ReadOnly);
    return {fileName.toStdString(), file.readAll().toStdString()};
}

QList<WelcomePage::Sample> WelcomePage::getSamples()
{
    return {
        {tr("A whole incident, with a heap dump and JFR (JDK 25, G1)"),
         QStringLiteral("shop-incident.tar.xz")},
        {tr("Memory leak ending in OutOfMemoryError (JDK 8, Parallel)"), QStringLiteral("parallel-leak.log")},
        {tr("Healthy service (JDK 21, G1)"), QStringLiteral("g1-healthy.log")},
        {tr("Allocation stalls (JDK 17, ZGC)"), QStringLiteral("zgc-stalls.log")},
    };
}

WelcomePage::WelcomePage(QWidget* parent)
    : QWidget(parent)
    , m_recentLayout(makeBoxLayout(Qt::Vertical))
    , m_runningLayout(makeBoxLayout(Qt::Vertical))
    , m_runningLabel(makeMutedLabel(tr("No running JVMs")))
{
    auto* logo = new QLabel;
    logo->setPixmap(QIcon(QStringLiteral(":/gclens.svg")).pixmap(52));
    QBoxLayout* titleLayout = makeBoxLayout(Qt::Vertical);
    titleLayout->addWidget(makePlainLabel(tr("Diagnose a JVM"), fontScale::display, true));
    titleLayout->addWidget(makeMutedLabel(
        tr("Drop or paste GC logs, heap dumps, thread dumps, recordings or crash reports here.")));
    auto* openButton = new QPushButton(tr("&Open…"));
    openButton->setDefault(true);
    connect(openButton, &QPushButton::clicked, this, &WelcomePage::openRequested);
    QBoxLayout* headerLayout = makeBoxLayout(Qt::Horizontal);
    headerLayout->setSpacing(spacing::large);
    headerLayout->addWidget(logo);
    headerLayout->addLayout(titleLayout, 1);
    headerLayout->addWidget(openButton);

    QBoxLayout* sampleLayout = makeBoxLayout(Qt::Vertical);
    for (const Sample& sample : getSamples()) {
        auto* button = new LinkButton(sample.title, {});
        button->setObjectName(sample.fileName);
        connect(button, &QPushButton::clicked, this,
                [this, sample] { emit sampleSelected(sample.readInput()); });
        sampleLayout->addWidget(button);
    }
    QBoxLayout* listsLayout = makeBoxLayout(Qt::Horizontal);
    listsLayout->setSpacing(2 * spacing::large);
    listsLayout->addLayout(makeSectionLayout(tr("Recent"), m_recentLayout), 1);
    listsLayout->addLayout(makeSectionLayout(tr("Samples"), sampleLayout), 1);
    QBoxLayout* helpLayout = makeBoxLayout(Qt::Vertical);
    helpLayout->addWidget(makeLoggingHelp());

    m_runningLayout->addWidget(m_runningLabel);

    auto* content = new QWidget;
    QBoxLayout* columnLayout = makeBoxLayout(Qt::Vertical, content);
    for (QLayout* section :
         {headerLayout, listsLayout, makeSectionLayout(tr("Running JVMs"), m_runningLayout),
          makeSectionLayout(tr("Enable GC logging"), helpLayout)}) {
        columnLayout->addSpacing(columnLayout->count() > 0 ? 3 * spacing::large : 0);
        columnLayout->addLayout(section);
    }
    makeBoxLayout(Qt::Vertical, this)->addWidget(makeCenteredPage(content, 860));
}

void WelcomePage::showRunningJvms(const QList<RunningJvm>& jvms)
{
    constexpr qsizetype maxListedCount = 6;
    QList<int> pids;
    for (const RunningJvm& jvm : jvms.mid(0, maxListedCount))
        pids.append(jvm.pid);
    // The buttons of unchanged rows keep the focus.
    const bool areRowsChanged = std::exchange(m_listedPids, pids) != pids;
    while (areRowsChanged && m_runningLayout->count() > 1)
        delete m_runningLayout->itemAt(0)->widget();
    for (int index = 0; index < pids.size(); ++index) {
        const RunningJvm& jvm = jvms[index];
        if (areRowsChanged) {
            auto* button = new LinkButton(jvm.title, {}, IconShape::Process);
            button->setObjectName(QStringLiteral("running-jvm-%1").arg(jvm.pid));
            connect(button, &QPushButton::clicked, this,
                    [this, pid = jvm.pid] { emit attachRequested(pid); });
            m_runningLayout->insertWidget(index, button);
        }
        auto* button = static_cast<LinkButton*>(m_runningLayout->itemAt(index)->widget());
        button->setDetail(jvm.description);
        button->setToolTip(formatPlainToolTip(jvm.toolTip));
    }
    const qsizetype omittedCount = jvms.size() - pids.size();
    m_runningLabel->setText(jvms.isEmpty() ? tr("No running JVMs")
                                           : tr("Attach in the toolbar lists %1 more.").arg(omittedCount));
    m_runningLabel->setVisible(jvms.isEmpty() || omittedCount > 0);
}

void WelcomePage::showEvent(QShowEvent* /*event*/)
{
    while (const QLayoutItem* item = m_recentLayout->itemAt(0))
        delete item->widget();
    constexpr qsizetype maxRecentCount = 6;
    for (const QStringList& paths : settings::getRecentPaths().mid(0, maxRecentCount)) {
        auto* button = new LinkButton(formatPathsTitle(paths), QFileInfo(paths.front()).path());
        button->setObjectName(QStringLiteral("recent-file"));
        connect(button, &QPushButton::clicked, this, [this, paths] { emit recentSelected(paths); });
        m_recentLayout->addWidget(button);
    }
    if (m_recentLayout->count() == 0)
        m_recentLayout->addWidget(makeMutedLabel(tr("No recent files")));
}

} // namespace gclens
