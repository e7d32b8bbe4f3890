#include "app/window/shell/loaded_source.h"

#include "app/window/shell/background.h"
#include "app/window/shell/settings.h"
#include "app/window/widgets/styling.h"
#include "core/errors.h"
#include "logparse/analysis/input_warnings.h"
#include "workspace/fleet/fleet_follower.h"

#include <QDir>

#include <set>

namespace gclens {
namespace {

QStringList listSourceWarnings(const Fleet& fleet)
{
    QStringList warnings;
    for (const ParseWarning& warning : fleet.warnings)
        warnings.append(toQString(warning.message));
    std::set<const GcLog*> visitedLogs;
    for (const FleetMember& jvm : fleet.jvms) {

        const GcLog& log = jvm.analysis->view.getLog();
        if (!visitedLogs.insert(&log).second)
            continue;
        const bool hasOwnLog = fleet.jvms.size() > 1 && jvm.analysis->instance.runIndexes.empty();
        for (const std::string& warning : buildInputWarnings(log)) {

            warnings.append(toQString(hasOwnLog ? jvm.getName() + ": " + warning : warning));
        }
    }
    return warnings;
}

/// A Workspace follows only its newest file. If it has the files of several JVMs, follow each instead.
SourcePtr separateFollowedJvms(SourcePtr source, const std::stop_token& stopToken)
{
    const std::vector<Input>& inputs = source->workspace->getInputs();
    if (!source->isGroup() || !source->workspace->isFollowing() || !std::ranges::all_of(inputs, isFile))
        return source;
    const auto workspace = std::make_shared<Workspace>(inputs, SourceAccess::Seekable);
    const Fleet fleet
        = analyseFleet(workspace->loadJvms(source->options, stopToken), source->goals, {}, stopToken);
    if (FleetFollower::findUnsupportedReason(fleet))
        return source;
    return makeSharedWithAsyncDelete<LoadedSource>(workspace, source->options, source->goals, stopToken,
                                                   std::make_shared<FleetFollower>(fleet));
}

} // namespace

LoadedSource::LoadedSource(std::shared_ptr<Workspace> sourceWorkspace, LoadOptions loadOptions,
                           const Goals& analysisGoals, const std::stop_token& stopToken,
                           std::shared_ptr<JvmFollower> jvmFollower)
    : workspace(std::move(sourceWorkspace))
    , follower(std::move(jvmFollower))
    , options(std::move(loadOptions))
    , goals(analysisGoals)
    , fleet(analyseFleet(follower ? follower->loadJvms(options, stopToken)
                                  : workspace->loadJvms(options, stopToken),
                         goals, {}, stopToken))
    , mayGrow(follower ? follower->mayGrow() : workspace->isFollowing())
    , warnings(listSourceWarnings(fleet))
{
    const GcLog& firstLog = fleet.jvms.front().analysis->view.getLog();
    for (const Input& input : workspace->getInputs())
        paths.append(isFile(input) ? QFileInfo(QFile::decodeName(input.path.c_str())).absoluteFilePath()
                                   : toQString(firstLog.sources.front().name));
    title = follower && !follower->getTitle().empty() ? toQString(follower->getTitle())
                                                      : formatPathsTitle(paths);
    if (stopToken.stop_requested())
        throw Cancelled();
    if (!isGroup())
        soleDocument = buildDocument(fleet.jvms.front());
    if (fleet.unassigned)
        unassignedSource = makeSharedWithAsyncDelete<LoadedSource>(*this, *fleet.unassigned);
}

LoadedSource::LoadedSource(const LoadedSource& group, const JvmInstance& unassigned)
    : workspace(group.workspace)
    , options(group.options)
    , goals(group.goals)
    , fleet(analyseFleet({{unassigned}, {}}, goals))
    , mayGrow(false)
{
    for (const SourceInfo& source : getGcLog(unassigned).log.sources)
        paths.append(toQString(source.name));
    title = formatPathsTitle(paths);
    soleDocument = buildDocument(fleet.jvms.front());
}

const FleetMember* LoadedSource::findJvm(const QString& jvmName) const
{
    const auto jvm = std::ranges::find(fleet.jvms, jvmName,
                                       [](const FleetMember& member) { return toQString(member.getName()); });
    return jvm == fleet.jvms.end() ? nullptr : &*jvm;
}

QString LoadedSource::getDisplayName(const FleetMember& jvm) const
{
    return isGroup() ? toQString(jvm.getName()) : title;
}

DocumentPtr LoadedSource::buildDocument(const FleetMember& jvm) const
{
    return makeSharedWithAsyncDelete<Document>(workspace, jvm.analysis, goals, getDisplayName(jvm));
}

bool isFile(const Input& input)
{
    return !input.text && input.path != "-";
}

QString formatPathsTitle(const QStringList& paths)
{
    const QString first = QFileInfo(QDir::cleanPath(paths.front())).fileName();
    return paths.size() == 1 ? first : SourceLoader::tr("%1 and %2 more").arg(first).arg(paths.size() - 1);
}

QString formatLoadError(const Workspace& workspace)
{
    try {
        throw;
    } catch (const std::bad_alloc&) {
        return SourceLoader::tr("Cannot load %1: insufficient memory.")
            .arg(QString::fromStdString(workspace.getInputs().front().path));
    } catch (const std::exception& error) {
        return QString::fromStdString(error.what());
    }
}

SourceLoader::SourceLoader(QObject* parent)
    : QObject(parent)
{
}

SourceLoader::~SourceLoader()
{
    cancelLoad();
}

void SourceLoader::startLoad(const std::shared_ptr<Workspace>& workspace, const LoadOptions& options,
                             const Goals& goals, const std::shared_ptr<JvmFollower>& follower)
{
    cancelLoad();
    m_workspace = workspace;
    m_stopSource = {};
    struct LoadResult {
        SourcePtr source;
        QString error;
    };
    const auto loadSource = [source = m_workspace, options, goals, follower,
                             stopToken = m_stopSource.get_token()]() -> LoadResult {
        try {
            const SourcePtr result = separateFollowedJvms(
                makeSharedWithAsyncDelete<LoadedSource>(source, options, goals, stopToken, follower),
                stopToken);
            // Writing the settings waits for the disk, so it is done here instead of on the GUI thread.
            if (std::ranges::all_of(source->getInputs(), isFile) && !stopToken.stop_requested())
                settings::addRecentPaths(result->paths);
            return {result, {}};
        } catch (const std::exception&) {
            return {nullptr, formatLoadError(*source)};
        }
    };
    runAsync(this, loadSource, [this, stopToken = m_stopSource.get_token()](const LoadResult& result) {
        if (stopToken.stop_requested())
            return;
        m_workspace.reset();
        if (result.source)
            emit loaded(result.source);
        else
            emit failed(result.error);
    });
}

void SourceLoader::cancelLoad()
{
    m_stopSource.request_stop();
    m_workspace.reset();
}

std::optional<double> SourceLoader::getProgress() const
{
    return m_workspace ? m_workspace->getProgress().getRatio() : std::nullopt;
}

} // namespace gclens
