#pragma once

#include "core/units.h"
#include "heapdump/dump_file.h"
#include "heapdump/load_progress.h"
#include "heapdump/model.h"

namespace gclens::heapdump {

struct FileIndex;

/// The position of an instance field in an object's record.
struct FieldLocation {
    std::uint32_t offset = 0;
    ValueType type = ValueType::Object;
};

/// The result of the first stage, which reads the file once and needs no memory for each object.
struct HeapHistogram {
    DumpFile file;
    WallTime dumpTime = {};
    std::uint32_t idSize = 8;
    ObjectLayout layout = {};
    bool isTruncated = false; ///< A part of the dump is missing. All values describe the rest.
    std::vector<std::string> warnings = {}; ///< User-facing sentences.

    std::vector<JavaClass> classes = {}; ///< Includes classes without instances.
    std::int64_t objectCount = 0;
    std::int64_t shallowBytes = 0;

    std::shared_ptr<const FileIndex> fileIndex = {}; ///< For the later stages.

    /// Returns the first class with this name, or noClass. Takes linear time.
    ClassIndex findClass(std::string_view name) const;
    /// Returns true if the class or one of its superclasses has the name `baseName`.
    bool isSubclassOf(ClassIndex classIndex, std::string_view baseName) const;
    /// Searches the class and then its superclasses, or only the one with the name `declaringClassName`.
    std::optional<FieldLocation> findField(ClassIndex classIndex, std::string_view name,
                                           std::string_view declaringClassName = {}) const;
};

/// Throws InputError if the file is unreadable or corrupt, and Cancelled.
std::shared_ptr<const HeapHistogram> readHistogram(DumpFile file, const LoadContext& context = {});

} // namespace gclens::heapdump
