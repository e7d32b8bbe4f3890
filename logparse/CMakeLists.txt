add_library(logparse STATIC)
# GCC limits inlining by the size of a translation unit, so the parsing stages have their own.
gclens_add_sources(logparse . analysis formats lexer pipeline)
target_compile_definitions(logparse PRIVATE QT_NO_EMIT) # oneTBB has a function named emit.
target_link_libraries(logparse PUBLIC core PRIVATE Boost::regex Qt6::Core simdjson::simdjson TBB::tbb)
gclens_install_library(logparse
    load.h log_text.h analysis/diagnosis.h analysis/event_index_list.h analysis/leak_bound.h
    analysis/log_view.h
    analysis/pause_statistics.h analysis/selection.h analysis/statistics.h model/counter_series.h model/event.h
    model/event_table.h model/format.h model/gc_cause.h model/gc_id_column.h model/gc_log.h model/run.h model/snapshot.h
    pipeline/pipeline.h pipeline/source_continuity.h)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(logparse-config-version.cmake COMPATIBILITY SameMinorVersion)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/logparse)
install(EXPORT logparse-targets NAMESPACE gclens:: DESTINATION ${package} COMPONENT library)
install(FILES logparse-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/logparse-config-version.cmake
        DESTINATION ${package} COMPONENT library)
