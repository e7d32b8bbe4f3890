#pragma once

#include "workspace/workspace.h"

namespace gclens {

/// JVMs whose data grows, and which one Workspace cannot follow. Implementations are thread-safe.
class JvmFollower {
public:
    JvmFollower() = default;
    JvmFollower(const JvmFollower&) = delete;
    JvmFollower& operator=(const JvmFollower&) = delete;
    virtual ~JvmFollower() = default;

    // These have the contracts of the methods of Workspace. Each result owns the input that its text reads.
    virtual bool pollInput(const std::stop_token& stop) = 0;
    virtual LoadedJvms loadJvms(const LoadOptions& options, const std::stop_token& stop) = 0;

    /// Returns false if the last result of loadJvms() is final.
    virtual bool mayGrow() const { return true; }
    /// Returns an empty string if the file names are the title.
    virtual std::string getTitle() const { return {}; }
};

} // namespace gclens
