# The compiler requirement, and the options of every target. Clang serves clang-tidy and the fuzzers.
if(NOT ((CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 16)
        OR (CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 22)))
    message(FATAL_ERROR "gclens requires GCC 16 or later, but ${CMAKE_CXX_COMPILER} is "
                        "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. Set CXX to another compiler.")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF) # There are no modules, and clang-tidy rejects GCC's scanning flags.
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# Qt requires -fPIC, under which GCC does not inline a function that another shared object could interpose.
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

# Structs have default member initializers, so omitting members from an initializer list is deliberate.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                    $<$<BOOL:${GCLENS_WARNINGS_AS_ERRORS}>:-Werror>)

# Debian 12 has the libstdc++ of GCC 12, which lacks symbols that GCC 16 emits. libgcc_s stays shared: exceptions
# unwind through Qt and oneTBB, which requires a single unwinder in the process.
if(GCLENS_STATIC_LIBSTDCXX)
    add_link_options(-static-libstdc++)
endif()
