add_library(app STATIC)
gclens_add_sources(app cli report window)
set_target_properties(app PROPERTIES AUTOMOC ON)
target_compile_definitions(app PRIVATE GCLENS_VERSION="${PROJECT_VERSION}")
target_link_libraries(app
    PUBLIC charts workspace Qt6::Concurrent Qt6::Widgets
    PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json Qt6::Svg)
# Header-only, and has no CMake package.
find_path(MUSTACHE_INCLUDE_DIR kainjow/mustache.hpp REQUIRED)
target_include_directories(app SYSTEM PRIVATE ${MUSTACHE_INCLUDE_DIR})

file(GLOB samples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/samples/*)
qt_add_resources(app resources PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
    FILES ${samples} ${PROJECT_SOURCE_DIR}/resources/gclens.svg)

add_executable(gclens main.cpp)
target_link_libraries(gclens PRIVATE app)
install(TARGETS gclens COMPONENT app)
