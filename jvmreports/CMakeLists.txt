add_library(jvmreports STATIC)
gclens_add_sources(jvmreports .)
target_link_libraries(jvmreports PUBLIC core PRIVATE logparse simdjson::simdjson)
