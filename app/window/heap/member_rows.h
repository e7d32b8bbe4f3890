#pragma once

#include "app/window/heap/object_rows.h"

// The rows of the object inspector, with the columns "name" and "retained size".
namespace gclens {

/// Lists the fields of `object`. For a collection or an array, it lists the contents, and the
/// fields are below one row.
RowSource makeMemberSource(const DumpPtr& dump, ObjectIndex object);
/// Lists the objects that refer to `object`. Each expands to its own referrers.
RowSource makeReferrerSource(const DumpPtr& dump, ObjectIndex object);

} // namespace gclens
