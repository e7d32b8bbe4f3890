#pragma once

#include "app/window/log/log_navigator.h"

#include <span>

namespace gclens {

class LogPage;

/// An index in getPageDefinitions(). A page needs an enumerator only if code refers to it.
enum class PageId : std::uint8_t { Summary, Timeline, Gc, Sizing, Flags, Heap };

/// One tab of a LogPage.
struct PageDefinition {
    const char* title;
    /// Called when the page is first shown.
    QWidget* (*create)(LogPage& owner);
    /// Called when the page is shown, and while it is visible, if the document or the range has changed.
    void (*update)(QWidget& page, const LogNavigator::VisibleRange& visibleRange) = nullptr;
    /// If it is not null, the page requires GC events. Without any, this text is displayed instead.
    const char* missingEventsText = nullptr;
    bool followsSelection = false; ///< See PaneLayout.
    bool repeatsFindings = false; ///< The side pane then omits its Findings tab.

    /// The Artifact::getKind() that the page shows. A finding of such an artifact leads to the page.
    std::string_view artifactKind = {};
    /// If it is not null, it replaces the page while the JVM has no such artifact. See
    /// makeMissingArtifactPage().
    QWidget* (*createMissingPage)() = nullptr;
    /// Called after the page is shown, for a finding of `artifact` that the user has selected. May be null.
    void (*showFinding)(QWidget& page, const Artifact& artifact, const Finding& finding) = nullptr;
    bool precedesTimeline
        = false; ///< With such an artifact, it is the initial page even if there are GC events.
};

/// Returns the page that suits the artifacts of `document`.
PageId selectInitialPage(const Document& document);
std::optional<PageId> findArtifactPage(std::string_view artifactKind);

/// All pages, in the order of their tabs.
std::span<const PageDefinition> getPageDefinitions();

} // namespace gclens
