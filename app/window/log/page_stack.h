#pragma once

#include "app/window/log/page_registry.h"

#include <QStackedWidget>

namespace gclens {

/// Holds the pages of a LogPage. It creates each on demand, and updates only the visible one.
class PageStack : public QStackedWidget {
    Q_OBJECT

public:
    explicit PageStack(LogPage& owner);

    void showPage(PageId id);
    /// Must be called when the owner's document or visible range has changed.
    void invalidatePages();

private:
    struct PageState {
        QWidget* widget = nullptr;
        QWidget* missingDataWidget = nullptr;
        bool isUpToDate = false;
    };

    LogPage& m_owner;
    PageId m_currentId = PageId::Timeline;
    std::vector<PageState> m_pages; ///< Indexed by PageId.
};

} // namespace gclens
