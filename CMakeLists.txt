cmake_minimum_required(VERSION 4.4)
project(gclens VERSION 0.1.0 DESCRIPTION "Shows what happened in a JVM's garbage collection log" LANGUAGES CXX)

option(GCLENS_BUILD_TESTS "Build the tests and benchmarks" ON)
option(GCLENS_WARNINGS_AS_ERRORS "Fail on compiler warnings" OFF)
option(GCLENS_STATIC_LIBSTDCXX "Link libstdc++ into the executables, so that they run where GCC 16 is absent" ON)

include(GNUInstallDirs)
include(cmake/compiler.cmake)
include(cmake/targets.cmake)

find_package(Qt6 6.4 REQUIRED COMPONENTS Core Concurrent Gui Widgets PrintSupport Svg)
find_package(QCustomPlotQt6 REQUIRED) # After PrintSupport, which it links but does not find.
find_package(Boost CONFIG REQUIRED COMPONENTS regex)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(BZip2 REQUIRED)
find_package(LibArchive REQUIRED)
find_package(LibLZMA REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(simdjson REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(ISAL REQUIRED IMPORTED_TARGET libisal)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)

# Each directory depends only on those above it.
add_subdirectory(core)
add_subdirectory(logparse)
add_subdirectory(workspace)
add_subdirectory(charts)
add_subdirectory(app)
add_subdirectory(resources)

if(GCLENS_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
