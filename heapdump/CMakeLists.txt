add_library(heapdump STATIC)
gclens_add_sources(heapdump .)
target_link_libraries(heapdump PUBLIC core PRIVATE Qt6::Core SQLite3::SQLite3)
