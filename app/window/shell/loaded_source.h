#pragma once

#include "app/window/shell/document.h"

#include <QObject>
#include <QStringList>

namespace gclens {

class JvmFollower;

/// The analysed JVMs of the inputs that were opened together. Immutable, so any thread may read it.
struct LoadedSource {
    /// Has the exceptions of Workspace::loadJvms().
    LoadedSource(std::shared_ptr<Workspace> sourceWorkspace, LoadOptions loadOptions,
                 const Goals& analysisGoals, const std::stop_token& stopToken,
                 std::shared_ptr<JvmFollower> jvmFollower = nullptr);

    /// Has one JVM without a GC log: the unassigned artifacts of `group`.
    LoadedSource(const LoadedSource& group, const JvmInstance& unassigned);

    bool isGroup() const { return fleet.jvms.size() > 1; }
    /// Returns null if no JVM has the name `jvmName`.
    const FleetMember* findJvm(const QString& jvmName) const;
    QString getDisplayName(const FleetMember& jvm) const;
    DocumentPtr buildDocument(const FleetMember& jvm) const;

    std::shared_ptr<Workspace> workspace;
    std::shared_ptr<JvmFollower> follower; ///< If it is set, it loads the JVMs instead of `workspace`.
    LoadOptions options;
    Goals goals;
    Fleet fleet;
    bool mayGrow; ///< True if the input was still in follow mode when it was loaded.
    QStringList paths; ///< Absolute. An input that is not a file has the name of its source.
    QString title;
    QStringList warnings;
    DocumentPtr soleDocument; ///< Null for a group, whose documents are built on demand.
    std::shared_ptr<const LoadedSource> unassignedSource; ///< Null unless `fleet.unassigned` is set.
};

using SourcePtr = std::shared_ptr<const LoadedSource>;

bool isFile(const Input& input);
/// Returns "gc.log" or "gc.log and 2 more".
QString formatPathsTitle(const QStringList& paths);
/// Returns the error message for an exception from LoadedSource's constructor. Must be called in a catch
/// block.
QString formatLoadError(const Workspace& workspace);

/// Builds a LoadedSource off the GUI thread, and adds its files to the recent ones. Starting a load cancels
/// the one in progress.
class SourceLoader : public QObject {
    Q_OBJECT

public:
    explicit SourceLoader(QObject* parent);
    ~SourceLoader() override;
    Q_DISABLE_COPY_MOVE(SourceLoader)

    void startLoad(const std::shared_ptr<Workspace>& workspace, const LoadOptions& options,
                   const Goals& goals, const std::shared_ptr<JvmFollower>& follower);
    /// Cancels the load in progress. Neither loaded() nor failed() is emitted for it.
    void cancelLoad();

    /// Returns a ratio from 0 to 1, or std::nullopt while the input size is unknown.
    std::optional<double> getProgress() const;

signals:
    void loaded(const gclens::SourcePtr& source);
    void failed(const QString& message);

private:
    std::shared_ptr<Workspace> m_workspace;
    std::stop_source m_stopSource;
};

} // namespace gclens
