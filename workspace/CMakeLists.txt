add_library(workspace STATIC)
gclens_add_sources(workspace .)
target_link_libraries(workspace PUBLIC heapdump jfr jvmreports live logparse)
