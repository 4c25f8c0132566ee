# GCC 16 and C++23. Clang 22 is for the sanitizers, fuzzers and linter, on that GCC's library.
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 16)
    # The system's own libstdc++ can be older than the compiler's, as on Debian 12. So programs carry
    # theirs, and hide it from Qt and the other libraries, which go on using the system's.
    add_link_options(-static-libstdc++ LINKER:--exclude-libs,libstdc++.a)
    # That library's <format> needs one routine which Debian 12's libgcc_s lacks.
    add_link_options(LINKER:--undefined=__extendbfsf2 -lgcc)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 22)
    execute_process(COMMAND g++ -print-libgcc-file-name
        OUTPUT_VARIABLE libgcc OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    file(REAL_PATH ${libgcc} libgcc)
    cmake_path(GET libgcc PARENT_PATH gcc_folder)
    add_compile_options(--gcc-install-dir=${gcc_folder})
    add_link_options(--gcc-install-dir=${gcc_folder} LINKER:-rpath,${gcc_folder})
else()
    message(FATAL_ERROR "Stemma needs GCC 16 or later, but ${CMAKE_CXX_COMPILER} is "
        "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. CMake keeps its first choice, "
        "so delete ${PROJECT_BINARY_DIR} when you have put a newer one on the PATH.")
endif()

# What nearly every file includes, and would otherwise take most of its time to compile.
set(standard_headers <algorithm> <array> <cmath> <complex> <filesystem> <format> <functional> <map>
    <memory> <numeric> <optional> <ranges> <set> <span> <string> <vector>)

find_program(STEMMA_CCACHE ccache)
if(STEMMA_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # Without these, ccache passes over every file that has a precompiled header.
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env
        CCACHE_SLOPPINESS=pch_defines,time_macros ${STEMMA_CCACHE})
endif()

# Compiles the files of each folder as one, since they use much the same templates. So a name in an
# anonymous namespace has to be unique in its folder.
function(stemma_compile_by_folder target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    foreach(source IN LISTS sources)
        cmake_path(ABSOLUTE_PATH source)
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(GET folder FILENAME folder)
        # A Highway kernel includes itself once for each CPU target.
        file(STRINGS ${source} kernel REGEX "foreach_target.h")
        if(NOT kernel)
            set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${folder})
        endif()
    endforeach()
endfunction()
