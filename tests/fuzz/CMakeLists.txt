foreach(name Hints Project Sound)
    if(STEMMA_SANITIZER STREQUAL "address")
        add_executable(${name}Fuzzer ${name}Fuzzer.cpp)
        target_link_options(${name}Fuzzer PRIVATE -fsanitize=fuzzer)
        add_test(NAME ${name}Fuzzer
            COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run $<TARGET_FILE:${name}Fuzzer> 5)
        set_tests_properties(${name}Fuzzer PROPERTIES LABELS fuzzers)
        add_dependencies(address ${name}Fuzzer)
    else()
        # Only so that the linters know how to read it.
        add_library(${name}Fuzzer OBJECT EXCLUDE_FROM_ALL ${name}Fuzzer.cpp)
    endif()
    target_link_libraries(${name}Fuzzer PRIVATE Stemma::core PkgConfig::sndfile)
endforeach()
