add_library(live STATIC)
gclens_add_sources(live .)
target_link_libraries(live PUBLIC logparse PRIVATE Threads::Threads)
