#pragma once

#include "workspace/process_identity.h"

#include <memory>
#include <string>
#include <vector>

namespace gclens {

/// The immutable result of importing sources of one kind. An importer derives from it to add parsed data.
class Artifact {
public:
    /// `kind` must have static storage duration.
    Artifact(std::string_view kind, std::vector<std::string> sourceNames)
        : m_kind(kind)
        , m_sourceNames(std::move(sourceNames))
    {
    }
    Artifact(const Artifact&) = delete;
    Artifact& operator=(const Artifact&) = delete;
    virtual ~Artifact() = default;

    /// Returns an id such as "gc-log" or "heap-dump".
    std::string_view getKind() const { return m_kind; }
    /// An archive member is named "logs.zip/gc.log".
    const std::vector<std::string>& getSourceNames() const { return m_sourceNames; }

    /// Returns "dump-1.txt and 2 more", without directories.
    std::string formatFileNames() const;

    /// Returns the name of the process in the line prefixes, as in Run::streamName, or an empty view.
    virtual std::string_view getStreamName() const { return {}; }
    virtual ProcessIdentity getIdentity() const { return {}; }
    /// Adds what the analysis of the JVM's GC log can use, such as a memory limit.
    virtual void completeJvmInfo(JvmInfo& /*jvm*/) const { }
    /// Returns true if `other` has all of this artifact's content, and more. This one is then dropped.
    virtual bool isExcerptOf(const Artifact& /*other*/) const { return false; }

private:
    std::string_view m_kind;
    std::vector<std::string> m_sourceNames;
};

using ArtifactList = std::vector<std::shared_ptr<const Artifact>>;

/// The artifacts of one JVM, including its restarts.
struct JvmInstance {
    std::string name;
    ArtifactList artifacts; ///< The first is its only GcLogArtifact.
    /// The user-facing cause, if the input has no GC log of this JVM. The first artifact is then an empty
    /// log.
    std::string missingGcLogMessage = {};

    /// The ascending indices in GcLog::runs of this JVM's runs, if it shares its GC log with other JVMs.
    /// Otherwise empty.
    std::vector<std::size_t> runIndexes = {};

    bool hasGcLog() const { return missingGcLogMessage.empty(); }

    /// Returns the first artifact of type `Derived`, or null.
    template <std::derived_from<Artifact> Derived>
    std::shared_ptr<const Derived> findArtifact() const
    {
        for (const auto& artifact : artifacts) {
            if (auto derived = std::dynamic_pointer_cast<const Derived>(artifact))
                return derived;
        }
        return nullptr;
    }
};

} // namespace gclens
