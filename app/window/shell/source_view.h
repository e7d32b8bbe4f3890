#pragma once

#include "app/window/compare/compare_page.h"
#include "app/window/shell/background.h"
#include "app/window/shell/loaded_source.h"
#include "app/window/shell/sources_sidebar.h"

#include <QPointer>
#include <QStackedWidget>

namespace gclens {

namespace live {
enum class CaptureKind : std::uint8_t;
}

class FleetPage;
class GroupDiagnoser;
class LiveUpdater;
class LogPage;

/// Displays the inputs that were opened together, and follows them if they can grow. It has one LogPage or,
/// for a group, a FleetPage and a LogPage for each JVM that the user has opened.
class SourceView : public QStackedWidget {
    Q_OBJECT

public:
    explicit SourceView(SourcePtr source, QWidget* parent = nullptr);
    ~SourceView() override;
    Q_DISABLE_COPY_MOVE(SourceView)

    const SourcePtr& getSource() const { return m_source; }
    /// Replaces the source after the log has grown.
    void setSource(SourcePtr source);
    /// Returns null while the FleetPage is displayed.
    LogPage* getCurrentPage() const;
    /// Returns the last argument of showJvm(), even if that page is not ready yet.
    const QString& getCurrentJvmName() const { return m_currentJvmName; }
    /// An empty `jvmName` shows the FleetPage or the sole JVM.
    void showJvm(const QString& jvmName);
    /// Returns the JVM that is displayed, or the one that is selected on the FleetPage.
    const FleetMember& getSelectedJvm() const;
    /// Returns the visible range of the selected JVM.
    ComparePage::Side makeComparisonSide(const Goals& goals) const;
    SidebarEntry getSidebarEntry() const;

    bool isFollowing() const;
    /// Requires a source that may grow.
    void toggleFollowing();
    QString formatWarnings() const;

signals:
    /// The source, the current page or the state of that page has changed.
    void stateChanged();
    /// An empty `text` withdraws the previous warning.
    void warningChanged(const QString& text);
    void messageRequested(const QString& text);
    void captureRequested(gclens::live::CaptureKind kind);
    void comparisonRequested(const gclens::ComparePage::Side& before, const gclens::ComparePage::Side& after);

private:
    void replaceSource(SourcePtr source);
    void showSource();
    void showFleet();
    void showDocument(const QString& jvmName, const DocumentPtr& document);
    void showPage(QWidget* page);
    void addArtifactWarnings(const QStringList& warnings);
    void startFollowing();

    SourcePtr m_source;
    SidebarEntry m_sidebarEntry;
    QString m_currentJvmName;
    FleetPage* m_fleetPage = nullptr;
    SourcePtr m_fleetPageSource; ///< The page is updated only while it is displayed.
    std::map<QString, LogPage*> m_logPages; ///< By the argument of showJvm().
    QPointer<LiveUpdater> m_updater;
    QString m_liveWarnings;
    QStringList m_artifactWarnings; ///< Of the JVMs that have been opened.
    LatestResultTask<DocumentPtr> m_documentTask;
    std::shared_ptr<GroupDiagnoser> m_groupDiagnoser;
    std::stop_source m_stopSource;
    LatestResultTask<SourcePtr> m_groupDiagnosisTask;
};

} // namespace gclens
