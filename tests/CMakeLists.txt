find_package(Qt6 6.4 REQUIRED COMPONENTS Test)
find_package(hwy REQUIRED)
pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET sndfile)

set(CMAKE_AUTOMOC ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(stemma-test-support STATIC support/Fixtures.cpp support/Sounds.cpp)
target_compile_definitions(stemma-test-support PRIVATE
    STEMMA_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
target_link_libraries(stemma-test-support PUBLIC Stemma::core Qt6::Test)

# stemma_test(folder/NameTest [libraries...])
function(stemma_test path)
    cmake_path(GET path FILENAME name)
    add_executable(${name} ${path}.cpp)
    target_link_libraries(${name} PRIVATE stemma-test-support ${ARGN})
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT QT_QPA_PLATFORM=offscreen)
endfunction()

stemma_test(core/AudioTest PkgConfig::sndfile)
stemma_test(core/DocumentTest)
stemma_test(core/ExportTest)
stemma_test(core/MetricsTest)
stemma_test(core/NmfTest hwy::hwy)
stemma_test(core/PipelineTest)
stemma_test(core/StftTest)
stemma_test(core/TreeTest)

stemma_test(app/CommandLineTest)
target_compile_definitions(CommandLineTest PRIVATE STEMMA_CLI="$<TARGET_FILE:stemma-cli>")
add_dependencies(CommandLineTest stemma-cli)
