find_package(Qt6 6.4 REQUIRED COMPONENTS Test Widgets)
find_package(hwy REQUIRED)
pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET sndfile)

set(CMAKE_AUTOMOC ON)
# Tests spend their time in the libraries, and compile much faster like this.
add_compile_options(-O1)
# It takes each file of a folder for a header, whose anonymous types others could see.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(stemma-test-support STATIC
    support/Desktop.cpp support/Encodings.cpp support/Fixtures.cpp support/Sounds.cpp)
target_compile_definitions(stemma-test-support PRIVATE
    STEMMA_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
target_link_libraries(stemma-test-support PUBLIC Stemma::core Qt6::Test PkgConfig::sndfile hwy::hwy)
add_library(stemma-session-driver STATIC support/HastyUser.cpp support/SoundServer.cpp)
target_link_libraries(stemma-session-driver PUBLIC stemma-test-support stemma-session)
add_library(stemma-window-driver STATIC support/WindowDriver.cpp)
target_link_libraries(stemma-window-driver PUBLIC stemma-session-driver stemma-ui)
stemma_compile_by_folder(stemma-test-support)
stemma_compile_by_folder(stemma-session-driver)

# stemma_tests(PROGRAM DRIVER FOLDER...): each class in the folders is a test, labelled PROGRAM.
function(stemma_tests program driver)
    list(TRANSFORM ARGN APPEND /*Test.cpp)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
    add_executable(${program} ${files})
    stemma_compile_by_folder(${program})
    target_sources(${program} PRIVATE support/Main.cpp)
    target_link_libraries(${program} PRIVATE ${driver})
    foreach(file IN LISTS files)
        cmake_path(GET file STEM name)
        add_test(NAME ${name} COMMAND ${program} ${name})
        set_tests_properties(${name} PROPERTIES
            TIMEOUT 300 ENVIRONMENT QT_QPA_PLATFORM=offscreen LABELS ${program})
    endforeach()
endfunction()

stemma_tests(core-tests stemma-test-support core)
stemma_tests(session-tests stemma-session-driver session)
stemma_tests(window-tests stemma-window-driver ui)
stemma_tests(program-tests stemma-test-support app layers packaging)
target_precompile_headers(core-tests PRIVATE ${standard_headers} <QTest>)
# It plays in real time.
set_tests_properties(HearTest PROPERTIES RUN_SERIAL ON)

# What each sanitizer builds. CMakePresets.json says what it runs.
add_custom_target(address DEPENDS core-tests session-tests)
add_custom_target(thread DEPENDS session-tests)

add_library(network-share MODULE support/NetworkShare.cpp)
target_compile_definitions(program-tests PRIVATE
    STEMMA_CLI="$<TARGET_FILE:stemma-cli>" STEMMA_NETWORK_SHARE="$<TARGET_FILE:network-share>"
    STEMMA_CMAKE="${CMAKE_COMMAND}" STEMMA_GENERATOR="${CMAKE_GENERATOR}" STEMMA_VERSION="${PROJECT_VERSION}"
    STEMMA_SOURCE="${PROJECT_SOURCE_DIR}" STEMMA_BUILD="${PROJECT_BINARY_DIR}")
add_dependencies(program-tests network-share stemma stemma-cli manual-pages)

add_executable(unsaved-work support/UnsavedWork.cpp)
target_link_libraries(unsaved-work PRIVATE stemma-session)
target_compile_definitions(window-tests PRIVATE STEMMA_VICTIM="$<TARGET_FILE:unsaved-work>")
add_dependencies(window-tests unsaved-work)

add_executable(window-benchmark EXCLUDE_FROM_ALL bench/WindowBenchmark.cpp)
add_executable(repair-job EXCLUDE_FROM_ALL bench/RepairJob.cpp)
add_executable(guide-pictures EXCLUDE_FROM_ALL guide/GuidePictures.cpp)
target_link_libraries(window-benchmark PRIVATE stemma-window-driver)
target_link_libraries(repair-job PRIVATE stemma-window-driver)
target_link_libraries(guide-pictures PRIVATE stemma-window-driver)

# Only so that the linters know how to read the transform that is not built by default.
pkg_check_modules(kissfft IMPORTED_TARGET kissfft-float)
if(kissfft_FOUND)
    add_library(other-transform OBJECT EXCLUDE_FROM_ALL ../core/dsp/FftByKissFft.cpp)
    target_link_libraries(other-transform PRIVATE Stemma::core PkgConfig::kissfft)
endif()

add_library(hand-overs OBJECT EXCLUDE_FROM_ALL support/HandOvers.cpp)
target_link_libraries(hand-overs PRIVATE Stemma::core Qt6::Core)
set(INVOKE _ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv)
set(START _ZN11QThreadPool5startESt8functionIFvvEEi)
set(LOOP _ZN6stemma11parallelForElRKSt8functionIFvlEERKNS_8ProgressE)
foreach(call INVOKE START LOOP)
    target_compile_definitions(hand-overs PRIVATE STEMMA_${call}="${${call}}")
    target_link_options(hand-overs INTERFACE LINKER:--wrap=${${call}})
endforeach()
target_compile_options(hand-overs PRIVATE -fno-sanitize=thread)

add_subdirectory(fuzz)

find_package(benchmark REQUIRED)
set(CMAKE_AUTOMOC OFF)
add_executable(kernel-benchmark EXCLUDE_FROM_ALL bench/FmaPeak.cpp bench/KernelBenchmark.cpp)
add_executable(stage-benchmark EXCLUDE_FROM_ALL bench/StageBenchmark.cpp)
target_link_libraries(stage-benchmark PRIVATE stemma-test-support benchmark::benchmark)
target_compile_options(kernel-benchmark PRIVATE -O3)
target_link_libraries(kernel-benchmark PRIVATE Stemma::core benchmark::benchmark_main hwy::hwy)
