#pragma once

#include "core/io/byte_stream.h"
#include "jvmreports/threads/thread_dump.h"

#include <stop_token>

namespace gclens::threads {

/// Parses one or more documents of `Thread.dump_to_file -format=json`. Throws InputError and Cancelled.
ParsedDumps parseJsonDumps(ByteStream& content, const std::string& sourceName, const std::stop_token& stop);

} // namespace gclens::threads
