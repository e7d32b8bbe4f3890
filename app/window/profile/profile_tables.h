#pragma once

#include "app/window/heap/tree_rows.h"
#include "jfr/profile/call_tree.h"

#include <QWidget>

class QTabWidget;

namespace gclens {

class TreeTable;

/// All that the Profile page shows of one range. Immutable, and constructed off the GUI thread.
struct ProfileContent {
    ProfileContent(const jfr::RecordingSlices& slices,
                   const std::optional<jfr::RecordingSlices>& baselineSlices,
                   jfr::ProfileFilter profileFilter, jfr::CallDirection direction);

    jfr::ProfileFilter filter;
    jfr::Profile profile;
    std::optional<jfr::Profile> baseline;
    jfr::CallTree tree;
    std::vector<std::string> warnings;
};

using ProfileContentPtr = std::shared_ptr<const ProfileContent>;

/// The methods of a profile, beside the callers and callees of the selected one, the classes and the threads.
class ProfileTables : public QWidget {
    Q_OBJECT

public:
    using NameList = std::vector<std::string> jfr::ProfileFilter::*;

    ProfileTables();

    void showContent(ProfileContentPtr content);
    /// Lists only the methods that contain `text`.
    void setSearchText(const QString& text);
    /// Shows the callers and callees of `method`, which may be empty.
    void selectMethod(const std::string& method);
    void clearFilterSelection();

signals:
    void methodSelected(const std::string& method);
    /// The user has selected a thread or a class: alone or, if `isToggle`, in addition to the others.
    void nameSelected(NameList list, const std::string& name, bool isToggle);

private:
    void reloadMethods();
    void reloadNeighbours();

    ProfileContentPtr m_content;
    QString m_searchText;
    std::string m_selectedMethod;
    TreeTable* m_methods;
    TreeTable* m_neighbours;
    TreeTable* m_classes;
    TreeTable* m_threads;
    QTabWidget* m_tabs;
};

} // namespace gclens
