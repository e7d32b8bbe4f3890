#include "heapdump/class_traits.h"

#include <unordered_map>

namespace gclens::heapdump {

std::vector<ClassTraits> classifyClasses(const HeapHistogram& histogram)
{
    std::vector<ClassTraits> traits;
    std::unordered_map<std::string_view, ClassIndex> nameIndexes;
    for (const JavaClass& javaClass : histogram.classes) {
        const auto index = static_cast<ClassIndex>(traits.size());
        const std::string& name = javaClass.name;
        const bool isUtility = name.starts_with("java.util.") && !javaClass.elementType;
        const bool isCollection = isUtility
            && (!name.contains('$') || name.starts_with("java.util.Collections$") || name.ends_with("Queue")
                || name.ends_with("View"));
        traits.push_back({.nameIndex = nameIndexes.emplace(name, index).first->second,
                          .isCollection = isCollection,
                          .isCollectionPart = javaClass.elementType || (isUtility && !isCollection),
                          .isApplicationClass = !javaClass.elementType && !isPlatformClassName(name),
                          .isThreadOrLoader = histogram.isSubclassOf(index, "java.lang.Thread")
                              || histogram.isSubclassOf(index, "java.lang.ClassLoader")});
    }
    return traits;
}

} // namespace gclens::heapdump
