#pragma once

#include "app/window/shell/document.h"
#include "app/window/widgets/tabbed_pane.h"

namespace gclens {

/// A page with a view of each artifact of one kind. It has tabs only if there are several.
class ArtifactTabs : public TabbedPane {
public:
    using ViewFactory = QWidget* (*)(const Artifact& artifact, const JvmInstance& jvm);

    ArtifactTabs(std::string_view kind, ViewFactory createView);

    /// Rebuilds the views if `document` has other artifacts.
    void showDocument(const Document& document);
    void showArtifact(const Artifact& artifact);

private:
    std::string_view m_kind;
    ViewFactory m_createView;
    ArtifactList m_artifacts; ///< By tab. A view may refer to its artifact.
};

} // namespace gclens
