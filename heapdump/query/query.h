#pragma once

#include "heapdump/heap_dump.h"

#include <variant>

namespace gclens::heapdump {

/// The statement has a mistake, or is not read-only. The message is user-facing, and includes the position.
class QueryError : public std::runtime_error {
public:
    QueryError(const std::string& message, std::optional<std::size_t> errorOffset)
        : std::runtime_error(message)
        , offset(errorOffset)
    {
    }

    std::optional<std::size_t> offset; ///< In bytes. Absent for an error at run time.
};

/// NULL, an integer, a real or text. A blob is hexadecimal text.
using QueryValue = std::variant<std::monostate, std::int64_t, double, std::string>;

struct QueryConnection;

/// One read-only SQL statement on a dump; see docs/heap-queries.md. It is for one thread.
class Query {
public:
    /// `dump` must outlive the query. Throws QueryError and Cancelled.
    Query(const HeapDump& dump, const std::string& sql, const std::stop_token& stop = {});
    Query(const Query&) = delete;
    Query& operator=(const Query&) = delete;
    ~Query();

    /// Throws what the constructor would, without the wait for a dump's analysis.
    static void checkStatement(const std::string& sql);

    const std::vector<std::string>& getColumnNames() const { return m_columnNames; }
    /// Returns nullopt after the last row. Throws QueryError, InputError and Cancelled.
    std::optional<std::vector<QueryValue>> readRow();
    /// Returns the object that `value` identifies, if the column is named "id" or "..._id", or else noObject.
    ObjectIndex findObject(std::size_t column, const QueryValue& value) const;
    /// As for findObject(), an id is hexadecimal.
    std::string formatValue(std::size_t column, const QueryValue& value) const;

private:
    std::unique_ptr<QueryConnection> m_connection;
    std::vector<std::string> m_columnNames;
};

struct QueryExample {
    std::string_view title;
    std::string_view sql;
};

std::span<const QueryExample> getQueryExamples();

} // namespace gclens::heapdump
