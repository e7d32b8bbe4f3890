#include "app/window/welcome/logging_help.h"

#include "app/window/welcome/welcome_page.h"
#include "app/window/widgets/code_line.h"
#include "app/window/widgets/styling.h"
#include "app/window/widgets/tabbed_pane.h"

#include <QBoxLayout>
#include <QScrollArea>

namespace gclens {
namespace {

struct LoggingInstructions {
    const char* jvmName;
    const char* startupFlags;
    const char* runtimeCaption;
    const char* runtimeCommand = nullptr;
};

// JDK 8 overwrites its log at a restart unless the name contains %t.
constexpr LoggingInstructions loggingInstructions[] = {
    {"JDK 9 and later", "-Xlog:gc*,safepoint:file=gc.log:time,uptime,level,tags:filecount=10,filesize=20m",
     QT_TRANSLATE_NOOP("gclens::WelcomePage", "Without a restart:"),
     "jcmd PID VM.log output=file=gc.log 'what=gc*,safepoint' decorators=time,uptime,level,tags "
     "output_options=filecount=10,filesize=20m"},
    {"JDK 8",
     "-Xloggc:gc-%t.log -XX:+PrintGCDetails -XX:+PrintGCDateStamps -XX:+PrintGCApplicationStoppedTime "
     "-XX:+UseGCLogFileRotation -XX:NumberOfGCLogFiles=10 -XX:GCLogFileSize=20m",
     QT_TRANSLATE_NOOP("gclens::WelcomePage", "Without a restart, to the JVM's standard output:"),
     "for flag in PrintGCDateStamps PrintGCTimeStamps PrintGC PrintGCDetails; do jinfo -flag +$flag PID; "
     "done"},
    {"OpenJ9", "-Xverbosegclog:gc.%pid.%seq.log,10,10000",
     QT_TRANSLATE_NOOP(
         "gclens::WelcomePage",
         "Without a restart, to the JVM's standard error: set the attribute Verbose of the MBean "
         "java.lang:type=Memory to true, for example in JConsole.")},
};

} // namespace

QWidget* makeLoggingHelp()
{
    auto* tabs = new TabbedPane("logging-help", WelcomePage::tr("JVM"));
    for (const LoggingInstructions& instructions : loggingInstructions) {
        auto* tab = new QWidget;
        QBoxLayout* columnLayout = makeBoxLayout(Qt::Vertical, tab);
        columnLayout->setSpacing(spacing::small);
        const auto addStep = [&](const QString& caption, const char* code) {
            columnLayout->addSpacing(spacing::medium);
            columnLayout->addWidget(makeParagraphLabel(caption));
            if (code)
                columnLayout->addWidget(new CodeLine(QLatin1String(code)));
        };
        addStep(WelcomePage::tr("At startup, with rotation:"), instructions.startupFlags);
        addStep(WelcomePage::tr(instructions.runtimeCaption), instructions.runtimeCommand);
        columnLayout->addStretch();
        tabs->addTab(tab, QLatin1String(instructions.jvmName));
    }
    return tabs;
}

QWidget* makeMissingLogPage(const QString& reason)
{
    auto* content = new QWidget;
    QBoxLayout* columnLayout = makeBoxLayout(Qt::Vertical, content);
    columnLayout->setSpacing(spacing::medium);
    columnLayout->addWidget(
        makePlainLabel(WelcomePage::tr("This input has no GC events"), fontScale::title, true));
    QLabel* reasonLabel = makeParagraphLabel(WelcomePage::tr("%1 To enable GC logging:").arg(reason));
    reasonLabel->setObjectName(QStringLiteral("missing-data"));
    columnLayout->addWidget(reasonLabel);
    columnLayout->addWidget(makeLoggingHelp());
    return makeCenteredPage(content, 720);
}

QWidget* makeMissingArtifactPage(const QString& title, const QList<std::pair<QString, const char*>>& steps)
{
    auto* content = new QWidget;
    QBoxLayout* columnLayout = makeBoxLayout(Qt::Vertical, content);
    columnLayout->setSpacing(spacing::medium);
    QLabel* titleLabel = makePlainLabel(title, fontScale::title, true);
    titleLabel->setObjectName(QStringLiteral("missing-artifact"));
    columnLayout->addWidget(titleLabel);
    for (const auto& [text, code] : steps) {
        columnLayout->addWidget(makeParagraphLabel(text));
        if (code)
            columnLayout->addWidget(new CodeLine(QLatin1String(code)));
    }
    return makeCenteredPage(content, 720);
}

QWidget* makeCenteredPage(QWidget* content, int maxWidth)
{
    content->setMaximumWidth(maxWidth);
    QBoxLayout* rowLayout = makeBoxLayout(Qt::Horizontal);
    rowLayout->addStretch(1);
    rowLayout->addWidget(content, 100);
    rowLayout->addStretch(1);
    auto* canvas = new QWidget;
    QBoxLayout* columnLayout = makeBoxLayout(Qt::Vertical, canvas);
    columnLayout->setContentsMargins(QMargins() + 2 * spacing::large);
    columnLayout->addStretch(2);
    columnLayout->addLayout(rowLayout);
    columnLayout->addStretch(3);
    auto* scrollArea = new QScrollArea;
    scrollArea->setWidget(canvas);
    scrollArea->setWidgetResizable(true);
    scrollArea->setFrameShape(QFrame::NoFrame);
    scrollArea->setFocusPolicy(Qt::NoFocus);
    setBackground(canvas, QPalette::Base);
    return scrollArea;
}

} // namespace gclens
