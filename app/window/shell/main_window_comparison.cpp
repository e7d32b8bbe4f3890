// The MainWindow methods that compare JVMs and ranges.
#include "app/window/shell/background.h"
#include "app/window/shell/main_window.h"
#include "app/window/shell/source_view.h"
#include "app/window/widgets/styling.h"

#include <QMenuBar>

namespace gclens {

void MainWindow::setBaseline()
{
    m_baseline = getCurrentSource()->makeComparisonSide(m_goals);
}

void MainWindow::addCompareMenu()
{
    QMenu* menu = m_actions.compareMenu = menuBar()->addMenu(tr("&Compare"));
    addSourceAction(menu, tr("Compare with later &log…"), tr("Ctrl+D"), [this] {
        m_baseline = getCurrentSource()->makeComparisonSide(m_goals);
        promptForInputs(false, LoadTarget::CompareWithBaseline);
    });
    QMenu* jvmMenu = menu->addMenu(tr("Compare with &JVM"));
    jvmMenu->setObjectName(QStringLiteral("compare-with-jvm"));
    m_actions.requiringSource.append(jvmMenu->menuAction());
    connect(jvmMenu, &QMenu::aboutToShow, this, [this, jvmMenu] { fillJvmComparisonMenu(jvmMenu); });
    menu->addSeparator();
    addSourceAction(menu, tr("Set as &baseline"), tr("Ctrl+B"), [this] {
        setBaseline();
        showMessage(tr("Baseline set. Select another range or JVM, then \"Compare with baseline\"."));
    });
    addSourceAction(menu, tr("&Compare with baseline"), tr("Ctrl+Shift+B"), [this] {
        if (m_baseline)
            showComparison(*m_baseline, getCurrentSource()->makeComparisonSide(m_goals));
        else
            showMessage(tr("No baseline is set. Select a range or JVM, then \"Set as baseline\"."));
    });
}

void MainWindow::fillJvmComparisonMenu(QMenu* menu)
{
    menu->clear();
    const FleetMember* selectedJvm = getCurrentSource() ? &getCurrentSource()->getSelectedJvm() : nullptr;
    for (const SourceView* view : m_views->findChildren<SourceView*>(Qt::FindDirectChildrenOnly)) {
        const LoadedSource& source = *view->getSource();
        for (const FleetMember& jvm : source.fleet.jvms) {
            const QString name = source.getDisplayName(jvm);
            if (!selectedJvm || &jvm == selectedJvm || !jvm.analysis->instance.hasGcLog())
                continue;
            // The menu must not keep a closed source in memory.
            menu->addAction(escapeMnemonics(name), view, [this, view, name] {
                const SourcePtr& current = view->getSource();
                const FleetMember* other
                    = current->isGroup() ? current->findJvm(name) : &current->fleet.jvms.front();
                if (other && getCurrentSource())
                    showComparison({name, ViewPtr(current, &other->analysis->view), m_goals},
                                   getCurrentSource()->makeComparisonSide(m_goals));
            });
        }
    }
    if (menu->isEmpty())
        menu->addAction(tr("No other JVM is open"))->setEnabled(false);
}

void MainWindow::showComparison(const ComparePage::Side& before, const ComparePage::Side& after)
{
    const auto addComparisonView = [this](const std::shared_ptr<const ComparePage::Content>& content) {
        auto* comparison = new ComparePage(content, m_appearance);
        comparison->setWindowTitle(tr("Comparison"));
        comparison->setAccessibleDescription(
            tr("Before: %1\nAfter: %2").arg(content->before.name, content->after.name));
        connect(comparison, &ComparePage::swapRequested, this,
                [this, comparison](const ComparePage::Side& first, const ComparePage::Side& second) {
                    showComparison(first, second);
                    closeView(comparison);
                });
        addView(comparison);
        emit comparisonShown();
    };
    runAsync(
        this, [before, after] { return makeSharedWithAsyncDelete<ComparePage::Content>(before, after); },
        addComparisonView);
}

} // namespace gclens
