#pragma once

#include "app/report/output_path.h"
#include "logparse/model/gc_log.h"

#include <functional>
#include <memory>
#include <stdexcept>

class QFileDevice;

namespace gclens {

/// The message is user-facing and contains the file name and the cause.
class OutputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// An atomically replaced file, or standard output. Every method throws OutputError.
class Output {
public:
    /// Throws if `path` is an input file of `log`.
    Output(const OutputPath& path, const GcLog& log);
    Output(const Output&) = delete;
    Output& operator=(const Output&) = delete;
    ~Output();

    void write(std::string_view data);
    /// Replaces the target file. Until this call, an existing file is unchanged.
    void commit();

private:
    /// If `errorNumber` is 0, the cause is the file's last error.
    [[noreturn]] void throwWriteError(int errorNumber = 0) const;

    std::string m_name;
    std::unique_ptr<QFileDevice> m_file;
};

/// Opens `path`, calls `writeContent` and commits. Returns the OutputError message, or "" on success.
std::string writeFile(const OutputPath& path, const GcLog& log,
                      const std::function<void(Output&)>& writeContent);

} // namespace gclens
