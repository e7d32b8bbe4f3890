#include "app/window/log/artifact_tabs.h"

#include "app/window/widgets/styling.h"
#include "logparse/model/source_path.h"

namespace gclens {

ArtifactTabs::ArtifactTabs(std::string_view kind, ViewFactory createView)
    : TabbedPane("artifact-tabs", tr("Files"))
    , m_kind(kind)
    , m_createView(createView)
{
    setTabBarAutoHide(true);
}

void ArtifactTabs::showDocument(const Document& document)
{
    constexpr std::size_t maxTabCount = 20;
    ArtifactList artifacts = document.getInstance().artifacts;
    std::erase_if(artifacts, [this](const auto& artifact) { return artifact->getKind() != m_kind; });
    artifacts.erase(artifacts.begin(),
                    artifacts.end() - static_cast<std::ptrdiff_t>(std::min(artifacts.size(), maxTabCount)));
    if (artifacts == m_artifacts)
        return;
    while (count() > 0)
        delete widget(0);
    m_artifacts = std::move(artifacts);
    for (const auto& artifact : m_artifacts)
        setCurrentIndex(
            addTab(m_createView(*artifact, document.getInstance()),
                   escapeMnemonics(toQString(getSourceFileName(artifact->getSourceNames().back())))));
}

void ArtifactTabs::showArtifact(const Artifact& artifact)
{
    setCurrentIndex(static_cast<int>(
        std::ranges::find_if(m_artifacts, [&](const auto& shown) { return shown.get() == &artifact; })
        - m_artifacts.begin()));
}

} // namespace gclens
