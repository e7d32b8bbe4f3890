#include "logparse/pipeline/ordering/recorded_stream.h"

#include "core/errors.h"
#include "core/io/limits.h"
#include "logparse/pipeline/ordering/spill_buffer.h"

#include <fmt/core.h>

#include <algorithm>
#include <exception>

namespace gclens {
namespace {

/// Reads its input once, and returns any part of it again.
class Recording {
public:
    explicit Recording(StreamFactory openOnce)
        : m_openOnce(std::move(openOnce))
    {
    }

    /// `offset` must not exceed the number of bytes that have been read.
    std::size_t readBytes(std::int64_t offset, std::span<char> buffer)
    {
        if (offset == m_readByteCount)
            return readNewBytes(buffer);
        if (m_writeError)
            std::rethrow_exception(m_writeError);
        buffer = buffer.first(std::min(buffer.size(), static_cast<std::size_t>(m_readByteCount - offset)));
        m_bytes.read(offset, buffer);
        return buffer.size();
    }

private:
    std::size_t readNewBytes(std::span<char> buffer)
    {
        if (m_readError)
            std::rethrow_exception(m_readError);
        if (m_isAtEnd)
            return 0;
        if (!m_input)
            m_input = m_openOnce(0);
        try {
            buffer = buffer.first(m_input->read(buffer));
        } catch (const CorruptInputError&) {
            m_readError = std::current_exception();
            throw;
        }
        m_isAtEnd = buffer.empty();
        m_readByteCount += std::ssize(buffer);
        if (!m_writeError)
            recordBytes({buffer.data(), buffer.size()});
        return buffer.size();
    }

    /// An ordered input is read only once, so it must load without space for a temporary file.
    void recordBytes(std::string_view bytes)
    {
        try {
            if (m_readByteCount > maxRecordedPipeBytes)
                throw InputError(
                    fmt::format("The piped lines must be sorted, but exceed the limit of {} GB. Save "
                                "them to a file first.",
                                maxRecordedPipeBytes >> 30));
            m_bytes.append(bytes);
        } catch (const InputError&) {
            m_writeError = std::current_exception();
            m_bytes = {};
        }
    }

    StreamFactory m_openOnce;
    StreamPtr m_input;
    SpillBuffer m_bytes;
    std::int64_t m_readByteCount = 0;
    std::exception_ptr m_readError; // Ended the input.
    std::exception_ptr m_writeError;
    bool m_isAtEnd = false;
};

class RecordedStream final : public ByteStream {
public:
    explicit RecordedStream(std::shared_ptr<Recording> recording)
        : m_recording(std::move(recording))
    {
    }

private:
    std::size_t readSome(std::span<char> buffer) override
    {
        const std::size_t size = m_recording->readBytes(m_offset, buffer);
        m_offset += static_cast<std::int64_t>(size);
        return size;
    }

    std::shared_ptr<Recording> m_recording;
    std::int64_t m_offset = 0;
};

} // namespace

StreamFactory makeRecordingFactory(StreamFactory openOnce)
{
    return [recording = std::make_shared<Recording>(std::move(openOnce))](std::int64_t /*offset*/) {
        return std::make_unique<RecordedStream>(recording);
    };
}

} // namespace gclens
