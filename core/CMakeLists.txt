add_library(core STATIC)
gclens_add_sources(core .)
target_compile_features(core PUBLIC cxx_std_23)
target_compile_definitions(core PRIVATE QT_NO_EMIT) # oneTBB has a function named emit.
target_link_libraries(core
    PUBLIC fmt::fmt
    PRIVATE Boost::regex BZip2::BZip2 LibArchive::LibArchive LibLZMA::LibLZMA PkgConfig::ISAL PkgConfig::ZSTD
            Qt6::Core TBB::tbb Threads::Threads)
gclens_install_library(core
    column.h compact_encoder.h errors.h pages.h parallel.h range.h sparse_column.h string_pool.h time_zone.h
    units.h diagnosis/finding.h io/block_reader.h io/byte_stream.h io/limits.h io/line_index.h io/sources.h)
