#include "heapdump/hprof/class_table.h"

#include "core/formatting.h"

#include <fmt/core.h>

#include <algorithm>

namespace gclens::heapdump {
namespace {

class ClassTableBuilder {
public:
    ClassTableBuilder(const FileScan& scan, HeapHistogram& histogram, FileIndex& fileIndex)
        : m_scan(scan)
        , m_histogram(histogram)
        , m_classes(histogram.classes)
        , m_fileIndex(fileIndex)
    {
    }

    std::vector<ClassIndex> buildTable()
    {
        addRecordedClasses();
        m_fileIndex.classClass = findOrAddClass("java.lang.Class", std::nullopt);
        for (auto code = static_cast<std::size_t>(ValueType::Boolean);
             code < m_fileIndex.primitiveArrayClasses.size(); ++code) {
            const auto type = static_cast<ValueType>(code);
            m_fileIndex.primitiveArrayClasses.at(code)
                = findOrAddClass(fmt::format("{}[]", getTypeName(type)), type);
        }
        const std::vector<ClassTally>& tallies = m_scan.contents.tallies;
        addMissingClasses();
        std::vector<ClassIndex> tallyClasses;
        tallyClasses.reserve(tallies.size());
        for (const ClassTally& tally : tallies)
            tallyClasses.push_back(tally.count > 0 ? addTally(tally) : noClass);
        return tallyClasses;
    }

private:
    void addRecordedClasses()
    {
        std::vector<ObjectId> superclassIds;
        for (const ClassRecord& record : m_scan.contents.classes) {
            const auto index = static_cast<ClassIndex>(m_classes.size());
            if (m_fileIndex.classIndexes.insertValue(record.id, index) != index)
                continue;
            superclassIds.push_back(record.superclassId);
            JavaClass javaClass{.name = m_scan.metadata.getClassName(record.id),
                                .id = record.id,
                                .object = index,
                                .loaderId = record.loaderId,
                                .signersId = record.signersId,
                                .protectionDomainId = record.protectionDomainId};
            if (javaClass.name.ends_with("[]"))
                javaClass.elementType = ValueType::Object;
            for (const auto& [nameId, value] : record.fields)
                javaClass.fields.push_back({m_scan.metadata.getSymbol(nameId), value.type});
            for (const auto& [nameId, value] : record.staticFields)
                javaClass.staticFields.push_back({m_scan.metadata.getSymbol(nameId), value});
            m_classes.push_back(std::move(javaClass));
        }
        m_fileIndex.classObjectCount = static_cast<std::uint32_t>(m_classes.size());
        for (ClassIndex index = 0; index < m_classes.size(); ++index)
            m_classes[index].superclass = m_fileIndex.classIndexes.findValue(superclassIds[index]);
        for (const JavaClass& javaClass : m_classes)
            validateHierarchy(javaClass);
    }

    void validateHierarchy(const JavaClass& javaClass) const
    {
        constexpr int maxDepth = 1000;
        int depth = 0;
        for (ClassIndex index = javaClass.superclass; index != noClass; index = m_classes[index].superclass) {
            if (++depth > maxDepth)
                throwCorrupt(fmt::format("the superclass ids of {} form a cycle", javaClass.name));
        }
    }

    ClassIndex findOrAddClass(const std::string& name, std::optional<ValueType> elementType)
    {
        ClassIndex index = m_histogram.findClass(name);
        if (index == noClass) {
            index = static_cast<ClassIndex>(m_classes.size());
            m_classes.push_back({.name = name});
        }
        m_classes[index].elementType = elementType;
        return index;
    }

    void addMissingClasses()
    {
        std::vector<ObjectId> classIds;
        std::int64_t objectCount = 0;
        for (const ClassTally& tally : m_scan.contents.tallies) {
            if (tally.count > 0 && tally.elementType.value_or(ValueType::Object) == ValueType::Object
                && m_fileIndex.classIndexes.findValue(tally.classId) == noClass) {
                classIds.push_back(tally.classId);
                objectCount += tally.elementType ? 0 : tally.count;
            }
        }
        std::ranges::sort(classIds);
        for (const ObjectId id : classIds) {
            m_fileIndex.classIndexes.insertValue(id, m_classes.size());
            m_classes.push_back({.name = m_scan.metadata.getClassName(id), .id = id});
        }
        if (objectCount > 0) {
            m_histogram.warnings.push_back(
                fmt::format("The class record is missing for {}, whose references are therefore unknown.",
                            formatCount(objectCount, "object")));
        }
    }

    ClassIndex addTally(const ClassTally& tally)
    {
        const ClassIndex index = m_fileIndex.findClassIndex(
            {.elementType = tally.elementType.value_or(ValueType::Object), .classId = tally.classId});
        JavaClass& javaClass = m_classes[index];
        if (javaClass.elementType != tally.elementType
            && (javaClass.elementType || index == m_fileIndex.classClass || !javaClass.fields.empty()))
            throwCorrupt(fmt::format("an object of another kind has the class id of {}", javaClass.name));
        javaClass.elementType = tally.elementType;
        javaClass.instanceCount += tally.count;
        std::uint64_t fieldBytes = 0;
        for (ClassIndex base = index; base != noClass && !tally.elementType;
             base = m_classes[base].superclass) {
            for (const Field& field : m_classes[base].fields)
                fieldBytes += getValueSize(field.type, m_histogram.idSize);
        }
        if (tally.instanceBodySize < fieldBytes) {
            throwCorrupt(fmt::format("expected {} bytes of fields in an instance of {}, found {}", fieldBytes,
                                     javaClass.name, tally.instanceBodySize));
        }
        return index;
    }

    [[noreturn]] void throwCorrupt(std::string_view cause) const
    {
        throw InputError(fmt::format("{} is corrupt: {}.", m_histogram.file.getName(), cause));
    }

    const FileScan& m_scan;
    HeapHistogram& m_histogram;
    std::vector<JavaClass>& m_classes;
    FileIndex& m_fileIndex;
};

} // namespace

std::vector<ClassIndex> buildClassTable(const FileScan& scan, HeapHistogram& histogram, FileIndex& fileIndex)
{
    return ClassTableBuilder(scan, histogram, fileIndex).buildTable();
}

} // namespace gclens::heapdump
