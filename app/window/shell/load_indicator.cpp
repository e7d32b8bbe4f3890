#include "app/window/shell/load_indicator.h"

#include "app/window/shell/loaded_source.h"
#include "app/window/widgets/styling.h"

#include <QBoxLayout>
#include <QProgressBar>
#include <QPushButton>

namespace gclens {

LoadIndicator::LoadIndicator(const SourceLoader& loader)
    : m_progressBar(new QProgressBar)
{
    m_progressBar->setAccessibleName(tr("Loading"));
    auto* cancel = new QPushButton(tr("Cancel"));
    cancel->setObjectName(QStringLiteral("cancel"));
    cancel->setShortcut(QKeySequence::Cancel);
    QBoxLayout* rowLayout = makeBoxLayout(Qt::Horizontal, this);
    rowLayout->setSpacing(spacing::medium);
    rowLayout->addWidget(m_progressBar);
    rowLayout->addWidget(cancel);
    hide();

    connect(cancel, &QPushButton::clicked, this, &LoadIndicator::cancelRequested);
    connect(&m_timer, &QTimer::timeout, &loader, [this, &loader] {
        const std::optional<double> progressRatio = loader.getProgress();
        m_progressBar->setMaximum(progressRatio ? 100 : 0);
        m_progressBar->setValue(static_cast<int>(progressRatio.value_or(0) * 100));
    });
}

void LoadIndicator::setLoading(bool isLoading)
{
    m_progressBar->setValue(0);
    setVisible(isLoading);
    if (isLoading)
        m_timer.start(50ms);
    else
        m_timer.stop();
}

} // namespace gclens
