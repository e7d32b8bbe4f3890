# gclens_add_sources(TARGET DIRECTORY...) adds every .cpp and .h file below the directories, so that a new file
# needs no entry here. List a directory before its subdirectories.
#
# Each DIRECTORY compiles as one translation unit, with those of its subdirectories that are not listed, as most of the
# compile and lint time goes to system headers and to templates that many files use. Names with internal linkage must
# therefore be unique within their namespace in a target.
function(gclens_add_sources target)
    foreach(unit IN LISTS ARGN)
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${unit}/*.cpp)
        file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${unit}/*.h)
        cmake_path(ABSOLUTE_PATH unit OUTPUT_VARIABLE directory)
        foreach(source IN LISTS sources)
            if(GCLENS_UNITY_BY_DIRECTORY)
                cmake_path(GET source PARENT_PATH directory)
            endif()
            file(RELATIVE_PATH group ${PROJECT_SOURCE_DIR} ${directory})
            string(MAKE_C_IDENTIFIER ${group} group)
            set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
        endforeach()
        target_sources(${target} PRIVATE ${sources} ${headers})
    endforeach()
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()

# gclens_install_library(TARGET HEADER...) adds the target and its public headers to the package "logparse".
function(gclens_install_library target)
    target_sources(${target} PUBLIC FILE_SET HEADERS BASE_DIRS ${PROJECT_SOURCE_DIR} FILES ${ARGN})
    install(TARGETS ${target} EXPORT logparse-targets ARCHIVE COMPONENT library FILE_SET HEADERS COMPONENT library)
endfunction()
