#pragma once

#include "app/window/log/log_navigator.h"
#include "app/window/profile/profile_tables.h"

class QCheckBox;
class QComboBox;
class QLineEdit;
class QPushButton;

namespace gclens {

class FlameGraphView;
class Minimap;
class StatusLabel;

/// The flame graph and the tables of a flight recording, for the timeline's range.
class ProfilePage : public QWidget {
    Q_OBJECT

public:
    explicit ProfilePage(ChartView& timeline);

    static QWidget* makeMissingPage();

    void showRange(const LogNavigator::VisibleRange& range);
    /// Selects the profile that shows `finding`.
    void showFinding(const Finding& finding);

private:
    struct SearchResult {
        ProfileContentPtr content;
        jfr::CallTree::Matches matches;
    };

    QLayout* makeControls();
    void connectViews();
    void computeContent();
    void showContent(ProfileContentPtr content);
    void startSearch();
    void showSearchResult(SearchResult result);
    void updateSummary();
    void selectName(ProfileTables::NameList list, const std::string& name, bool isToggle);
    void exportProfile(bool isSvg);

    DocumentPtr m_document;
    jfr::RecordingSlices m_slices;
    jfr::ProfileFilter m_filter;
    ProfileContentPtr m_content;
    QString m_baselineText;
    QString m_matchText;
    QComboBox* m_kind;
    QLineEdit* m_search;
    QCheckBox* m_inverted;
    QCheckBox* m_differential;
    QCheckBox* m_firstSamples;
    QPushButton* m_clearFilterButton;
    Minimap* m_rangeSelector;
    StatusLabel* m_summary;
    StatusLabel* m_frameLabel;
    FlameGraphView* m_graph;
    ProfileTables* m_tables;
    LatestResultTask<ProfileContentPtr> m_contentTask{
        this, [this](ProfileContentPtr content) { showContent(std::move(content)); }};
    LatestResultTask<SearchResult> m_searchTask{
        this, [this](SearchResult result) { showSearchResult(std::move(result)); }};
};

} // namespace gclens
