find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Test)
include(GoogleTest)

# Under ASan, starting a process takes longer than most tests.
set(GCLENS_TEST_SHARD_COUNT 0 CACHE STRING "Processes for each test executable; 0 starts one for each test")

# Optimizing test code only slows the build.
add_compile_options($<$<CONFIG:Release>:-O0>)
add_compile_definitions(SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_library(test_support STATIC)
gclens_add_sources(test_support support)
target_link_libraries(test_support PUBLIC heapdump jfr logparse GTest::gmock LibArchive::LibArchive PRIVATE Qt6::Core)

add_library(widget_test_main OBJECT widget_test_main.cpp)
target_link_libraries(widget_test_main PUBLIC GTest::gtest Qt6::Test Qt6::Widgets)

# add_library_tests(LIBRARY DEPENDENCY...) builds tests/LIBRARY as the executable LIBRARY_tests.
function(add_library_tests library)
    add_executable(${library}_tests)
    gclens_add_sources(${library}_tests ${library})
    target_link_libraries(${library}_tests PRIVATE ${library} ${ARGN})
    # The fixed seed makes a run repeatable. Run the executable directly for a random seed.
    set(seed RC_PARAMS=seed=1)
    if(NOT GCLENS_TEST_SHARD_COUNT)
        gtest_discover_tests(${library}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                             PROPERTIES ENVIRONMENT ${seed} TIMEOUT 300)
        return()
    endif()
    math(EXPR last_index "${GCLENS_TEST_SHARD_COUNT} - 1")
    foreach(index RANGE ${last_index})
        add_test(NAME ${library}.shard${index} COMMAND ${library}_tests --gtest_brief=1)
        set_property(TEST ${library}.shard${index} PROPERTY ENVIRONMENT
                     ${seed} GTEST_TOTAL_SHARDS=${GCLENS_TEST_SHARD_COUNT} GTEST_SHARD_INDEX=${index})
    endforeach()
endfunction()

add_library_tests(core GTest::gmock_main)
add_library_tests(logparse test_support rapidcheck GTest::gtest_main Qt6::Core)
add_library_tests(heapdump test_support GTest::gtest_main)
add_library_tests(jvmreports GTest::gmock_main)
add_library_tests(jfr test_support GTest::gtest_main)
add_library_tests(live test_support GTest::gtest_main)
add_library_tests(workspace test_support GTest::gtest_main)
add_library_tests(charts test_support rapidcheck widget_test_main)
add_library_tests(app test_support rapidcheck widget_test_main nlohmann_json::nlohmann_json)
target_compile_definitions(app_tests PRIVATE GCLENS_BINARY="$<TARGET_FILE:gclens>")
add_dependencies(app_tests gclens)

# A separate executable, so that the ThreadSanitizer build compiles no other test.
add_executable(thread_tests threads/threads_test.cpp)
target_link_libraries(thread_tests PRIVATE test_support GTest::gtest_main)
add_test(NAME Threads COMMAND thread_tests)

foreach(check score transport formats diagnosis applications crash-reports sizing rewrap)
    add_test(NAME Corpus.${check} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/corpus.sh ${check} $<TARGET_FILE:gclens>)
    set_tests_properties(Corpus.${check} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
add_test(NAME HeapDumps COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/heap_dumps.sh $<TARGET_FILE:gclens>)
set_tests_properties(HeapDumps PROPERTIES SKIP_RETURN_CODE 77)
add_test(NAME Incidents COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/incidents.sh $<TARGET_FILE:gclens>)
set_tests_properties(Incidents PROPERTIES SKIP_RETURN_CODE 77)
add_test(NAME Chains COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/chains/run.sh $<TARGET_FILE:gclens> heap:G1 lock:Parallel native:Serial)
add_test(NAME Layering COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/layering.sh)
if(GCLENS_STATIC_LIBSTDCXX)
    add_test(NAME Install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install.sh ${PROJECT_BINARY_DIR} -G ${CMAKE_GENERATOR}
             -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS})
    add_test(NAME SystemRuntime COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/system_runtime.sh ${PROJECT_BINARY_DIR})
    set_tests_properties(SystemRuntime PROPERTIES SKIP_RETURN_CODE 77)
endif()

# Never built. It gives clang-tidy a compile command for the example.
add_library(example OBJECT EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/docs/example/main.cpp)
target_link_libraries(example PRIVATE logparse)

add_executable(gclens_bench EXCLUDE_FROM_ALL)
gclens_add_sources(gclens_bench bench)
target_link_libraries(gclens_bench PRIVATE app test_support Qt6::Test CLI11::CLI11)
target_compile_options(gclens_bench PRIVATE -O1)
target_compile_definitions(gclens_bench PRIVATE GCLENS_BINARY="$<TARGET_FILE:gclens>")
add_dependencies(gclens_bench gclens)

# The fuzzers link only with Clang; see the "fuzz" preset.
add_library(fuzz_support OBJECT EXCLUDE_FROM_ALL fuzz/exercise.cpp)
target_link_libraries(fuzz_support PUBLIC charts)

# add_fuzzer(NAME LIBRARY) builds fuzz/NAME.cpp as the executable NAME.
function(add_fuzzer name library)
    add_executable(${name} EXCLUDE_FROM_ALL fuzz/${name}.cpp)
    target_link_libraries(${name} PRIVATE ${library})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endfunction()

add_fuzzer(text_fuzzer fuzz_support)
add_fuzzer(input_fuzzer fuzz_support)
add_fuzzer(live_fuzzer live)
add_fuzzer(hprof_fuzzer test_support)
add_fuzzer(jvm_report_fuzzer workspace)
add_fuzzer(jfr_fuzzer test_support)
add_fuzzer(threads_fuzzer jvmreports)
