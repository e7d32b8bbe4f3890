#include "heapdump/inspection/collection_layouts.h"

namespace gclens::heapdump {

std::span<const CollectionLayout> getCollectionLayouts()
{
    using enum CollectionLayout::Kind;
    static constexpr CollectionLayout layouts[] = {
        {"java.util.ArrayList", Array, "elementData", "size"},
        {"java.util.Vector", Array, "elementData", "elementCount"},
        {"java.util.Arrays$ArrayList", Array, "a"},
        {"java.util.PriorityQueue", Array, "queue", "size"},
        {"java.util.ImmutableCollections$ListN", Array, "elements"},
        {"java.util.concurrent.CopyOnWriteArrayList", Array, "array"},
        {"java.util.concurrent.PriorityBlockingQueue", Array, "queue", "size"},
        {"java.util.concurrent.ScheduledThreadPoolExecutor$DelayedWorkQueue", Array, "queue", "size"},
        {"java.util.ImmutableCollections$SetN", SparseArray, "elements", "size"},
        {"java.util.ImmutableCollections$MapN", PairArray, "table", "size"},
        {"java.util.IdentityHashMap", PairArray, "table", "size"},
        {.className = "java.util.ArrayDeque", .kind = Ring, .storageField = "elements", .startField = "head"},
        {.className = "java.util.concurrent.ArrayBlockingQueue",
         .kind = Ring,
         .storageField = "items",
         .sizeField = "count",
         .startField = "takeIndex"},

        {"java.util.LinkedList", Chain, "first", "size", {}, "item"},
        {"java.util.LinkedHashMap", Chain, "head", "size", "key", "value", "after"},
        {"java.util.concurrent.LinkedBlockingQueue", Chain, "head", "count", {}, "item"},
        {"java.util.concurrent.LinkedBlockingDeque", Chain, "first", "count", {}, "item"},
        {"java.util.concurrent.ConcurrentLinkedQueue", Chain, "head", {}, {}, "item"},
        {"java.util.concurrent.ConcurrentSkipListMap", Chain, "adder", {}, "key", "val"}, // JDK 10 and later.
        {"java.util.concurrent.ConcurrentSkipListMap", Chain, "head", {}, "key", "value"},

        {"java.util.Properties", Delegate, "map"}, // JDK 9 and later. Its inherited table is unused.
        {"java.util.HashMap", HashTable, "table", "size", "key", "value"},
        {"java.util.Hashtable", HashTable, "table", "count", "key", "value"},
        {"java.util.WeakHashMap", HashTable, "table", "size", "referent", "value"},
        {"java.lang.ThreadLocal$ThreadLocalMap", HashTable, "table", "size", "referent", "value", {}},
        {"java.util.concurrent.ConcurrentHashMap", HashTable, "table", "baseCount", "key", "val"},
        {"java.util.TreeMap", Tree, "root", "size", "key", "value"},
        {"java.util.EnumMap", EnumMap, "vals", "size"},
        {"java.util.RegularEnumSet", EnumSet, "elements"},

        {"java.util.Collections$SingletonList", InlineFields, "element"},
        {"java.util.Collections$SingletonSet", InlineFields, "element"},
        {"java.util.Collections$SingletonMap", InlineFields, "k", {}, "k", "v"},
        {"java.util.ImmutableCollections$List12", InlineFields, "e0"},
        {"java.util.ImmutableCollections$Set12", InlineFields, "e0"},
        {"java.util.ImmutableCollections$Map1", InlineFields, "k0", {}, "k0", "v0"},

        {"java.util.HashSet", KeySet, "map"},
        {"java.util.TreeSet", KeySet, "m"},
        {"java.util.Collections$SetFromMap", KeySet, "m"},
        {"java.util.concurrent.ConcurrentSkipListSet", KeySet, "m"},
        {"java.util.concurrent.ConcurrentHashMap$KeySetView", KeySet, "map"},
        {"java.util.concurrent.CopyOnWriteArraySet", Delegate, "al"},
        {"java.util.concurrent.DelayQueue", Delegate, "q"},
        {"java.util.Collections$UnmodifiableCollection", Delegate, "c"},
        {"java.util.Collections$SynchronizedCollection", Delegate, "c"},
        {"java.util.Collections$CheckedCollection", Delegate, "c"},
        {"java.util.Collections$UnmodifiableMap", Delegate, "m"},
        {"java.util.Collections$SynchronizedMap", Delegate, "m"},
        {"java.util.Collections$CheckedMap", Delegate, "m"},
    };
    return layouts;
}

} // namespace gclens::heapdump
