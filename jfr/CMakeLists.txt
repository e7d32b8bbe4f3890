add_library(jfr STATIC)
gclens_add_sources(jfr .)
target_link_libraries(jfr PUBLIC logparse PRIVATE Qt6::Core)
