# STEMMA_SANITIZER is "address", which brings UBSan and the fuzzers with it, or "thread". Both need Clang.
add_compile_options(-O1 -gline-tables-only -fno-omit-frame-pointer)
if(STEMMA_SANITIZER STREQUAL "address")
    set(sanitize -fsanitize=address,undefined -fno-sanitize-recover=all)
    add_compile_definitions(_GLIBCXX_ASSERTIONS)
else()
    set(sanitize -fsanitize=thread)
endif()
add_compile_options(${sanitize})
add_link_options(${sanitize})

# To be called once the targets exist.
function(stemma_prepare_sanitized_targets)
    if(STEMMA_SANITIZER STREQUAL "address")
        # The fuzzers are guided by these alone, which leaves the arithmetic quick.
        set(readers document project)
        list(TRANSFORM readers REPLACE ".+"
            "${PROJECT_BINARY_DIR}/core/CMakeFiles/stemma-core.dir/Unity/unity_\\0_cxx.cxx")
        list(APPEND readers core/refine/hints/HintsFile.cpp)
        set_source_files_properties(${readers} TARGET_DIRECTORY stemma-core PROPERTIES
            COMPILE_OPTIONS -fsanitize=fuzzer-no-link SKIP_PRECOMPILE_HEADERS ON)
        return()
    endif()

    # See support/HandOvers.cpp.
    set_source_files_properties(core/base/Parallel.cpp TARGET_DIRECTORY stemma-core PROPERTIES
        COMPILE_OPTIONS -fno-sanitize=thread SKIP_PRECOMPILE_HEADERS ON)
    target_link_libraries(session-tests PRIVATE hand-overs)
endfunction()
