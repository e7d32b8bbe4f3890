#include "app/window/heap/dump_progress_bar.h"

#include "app/window/heap/dump_loader.h"
#include "app/window/widgets/styling.h"

#include <QBoxLayout>
#include <QProgressBar>
#include <QPushButton>

namespace gclens {

DumpProgressBar::DumpProgressBar(const char* buttonName)
    : m_stageLabel(makePlainLabel())
    , m_progressBar(new QProgressBar)
    , m_button(new QPushButton)
{
    m_stageLabel->setForegroundRole(QPalette::PlaceholderText);
    m_progressBar->setAccessibleName(tr("Analysis"));
    m_progressBar->setFixedWidth(160);
    m_button->setObjectName(QLatin1String(buttonName));
    QBoxLayout* rowLayout = makeBoxLayout(Qt::Horizontal, this);
    rowLayout->setSpacing(spacing::medium);
    rowLayout->addWidget(m_stageLabel);
    rowLayout->addWidget(m_progressBar);
    rowLayout->addWidget(m_button);
    hide();
    m_timer.setInterval(50);
    connect(&m_timer, &QTimer::timeout, this, &DumpProgressBar::showState);
    connect(m_button, &QPushButton::clicked, this, [this] {
        if (m_loader->isLoading())
            m_loader->cancelLoad();
        else
            m_loader->startLoad(DumpLoader::Stage::Analysis);
    });
}

void DumpProgressBar::setLoader(DumpLoader* loader)
{
    if (m_loader)
        m_loader->disconnect(this);
    m_loader = loader;
    if (loader)
        connect(loader, &DumpLoader::stateChanged, this, &DumpProgressBar::showState);
    showState();
}

void DumpProgressBar::showState()
{
    const bool isLoading = m_loader && m_loader->isLoading();
    setVisible(isLoading || (m_loader && m_loader->isCancelled()));
    m_progressBar->setVisible(isLoading);
    m_button->setText(isLoading ? tr("Cancel") : tr("Resume"));
    m_button->setShortcut(isLoading ? QKeySequence(QKeySequence::Cancel) : QKeySequence());
    if (!isLoading) {
        m_timer.stop();
        m_stageLabel->setText(tr("The analysis was cancelled."));
        return;
    }
    m_timer.start();
    m_stageLabel->setText(toQString(heapdump::getStageLabel(m_loader->getProgress().getStage())));
    m_progressBar->setValue(static_cast<int>(m_loader->getProgress().getRatio() * 100));
}

} // namespace gclens
