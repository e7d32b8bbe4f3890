#include "app/window/log/page_stack.h"

#include "app/window/log/log_page.h"
#include "app/window/welcome/logging_help.h"

namespace gclens {

PageStack::PageStack(LogPage& owner)
    : m_owner(owner)
    , m_pages(getPageDefinitions().size())
{
}

void PageStack::showPage(PageId id)
{
    m_currentId = id;
    const PageDefinition& definition = getPageDefinitions()[std::to_underlying(id)];
    PageState& page = m_pages[std::to_underlying(id)];
    const Document& document = *m_owner.getDocument();
    const bool isDataMissing = definition.createMissingPage ? !document.hasArtifact(definition.artifactKind)
                                                            : definition.missingEventsText
            && !document.hasEvents() && !(id == PageId::Timeline && document.log.runs.front().profile);
    QWidget*& widget = isDataMissing ? page.missingDataWidget : page.widget;
    if (!widget) {
        if (!isDataMissing)
            widget = definition.create(m_owner);
        else
            widget = definition.createMissingPage
                ? definition.createMissingPage()
                : makeMissingLogPage(LogPage::tr(definition.missingEventsText));
        addWidget(widget);
    }
    if (!isDataMissing && definition.update && !std::exchange(page.isUpToDate, true))
        definition.update(*widget, m_owner.getNavigator().getComputedRange());
    setCurrentWidget(widget);
}

void PageStack::invalidatePages()
{
    for (PageState& page : m_pages)
        page.isUpToDate = false;
    showPage(m_currentId);
}

} // namespace gclens
