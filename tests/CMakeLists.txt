find_package(Qt6 6.4 REQUIRED COMPONENTS Test Widgets)
find_package(hwy REQUIRED)
pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET sndfile)

set(CMAKE_AUTOMOC ON)
# Tests spend their time in the libraries, and compile much faster like this.
add_compile_options(-O1)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(stemma-test-support STATIC
    support/Desktop.cpp support/Encodings.cpp support/Fixtures.cpp support/Sounds.cpp)
set_property(SOURCE support/Fixtures.cpp PROPERTY
    COMPILE_DEFINITIONS STEMMA_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
target_link_libraries(stemma-test-support PUBLIC Stemma::core Qt6::Test PkgConfig::sndfile hwy::hwy)
target_precompile_headers(stemma-test-support PRIVATE ${standard_headers} <QtCore> <QTest>)

# What each sanitizer runs: these tests have a label and a target of that name.
add_custom_target(address)
add_custom_target(thread)
function(stemma_sanitize sanitizer)
    add_dependencies(${sanitizer} ${ARGN})
    set_property(TEST ${ARGN} APPEND PROPERTY LABELS ${sanitizer})
endfunction()

# stemma_test(folder/NameTest.cpp [driver]): it takes the libraries and headers of its driver.
function(stemma_test path)
    cmake_path(GET path STEM name)
    set(driver ${ARGN} stemma-test-support)
    list(GET driver 0 driver)
    add_executable(${name} ${path})
    target_link_libraries(${name} PRIVATE ${driver})
    if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
        target_precompile_headers(${name} REUSE_FROM ${driver})
    endif()
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT QT_QPA_PLATFORM=offscreen)
    if(path MATCHES "^core/")
        stemma_sanitize(address ${name})
    endif()
    if(path MATCHES "^app/")
        target_compile_definitions(${name} PRIVATE STEMMA_CLI="$<TARGET_FILE:stemma-cli>")
        add_dependencies(${name} stemma-cli)
    endif()
endfunction()

file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} app/*Test.cpp core/*Test.cpp)
foreach(path IN LISTS tests)
    stemma_test(${path})
endforeach()

add_library(network-share MODULE support/NetworkShare.cpp)
target_compile_definitions(NetworkShareTest PRIVATE STEMMA_NETWORK_SHARE="$<TARGET_FILE:network-share>")
add_dependencies(NetworkShareTest network-share)

foreach(path layers/LayersTest.cpp packaging/InstallTest.cpp)
    stemma_test(${path})
    cmake_path(GET path STEM name)
    target_compile_definitions(${name} PRIVATE
        STEMMA_CMAKE="${CMAKE_COMMAND}" STEMMA_GENERATOR="${CMAKE_GENERATOR}" STEMMA_VERSION="${PROJECT_VERSION}"
        STEMMA_SOURCE="${PROJECT_SOURCE_DIR}" STEMMA_BUILD="${PROJECT_BINARY_DIR}")
endforeach()
add_dependencies(InstallTest stemma manual-pages)

add_library(stemma-session-driver STATIC support/HastyUser.cpp support/SoundServer.cpp)
target_link_libraries(stemma-session-driver PUBLIC stemma-test-support stemma-session)
add_library(stemma-window-driver STATIC support/WindowDriver.cpp)
target_link_libraries(stemma-window-driver PUBLIC stemma-session-driver stemma-ui)
target_precompile_headers(stemma-session-driver PRIVATE ${standard_headers} <QtCore> <QTest>)
target_precompile_headers(stemma-window-driver PRIVATE ${standard_headers} <QtWidgets> <QTest>)

file(GLOB tests CONFIGURE_DEPENDS ui/*Test.cpp)
foreach(path IN LISTS tests)
    stemma_test(${path} stemma-window-driver)
endforeach()
file(GLOB tests CONFIGURE_DEPENDS session/*Test.cpp)
foreach(path IN LISTS tests)
    stemma_test(${path} stemma-session-driver)
    cmake_path(GET path STEM name)
    stemma_sanitize(address ${name})
endforeach()
stemma_sanitize(thread SessionTest)
# It plays in real time.
set_tests_properties(HearTest PROPERTIES RUN_SERIAL ON)

add_executable(unsaved-work support/UnsavedWork.cpp)
target_link_libraries(unsaved-work PRIVATE stemma-session)
target_compile_definitions(KeepTest PRIVATE STEMMA_VICTIM="$<TARGET_FILE:unsaved-work>")
add_dependencies(KeepTest unsaved-work)

add_executable(window-benchmark bench/WindowBenchmark.cpp)
add_executable(guide-pictures guide/GuidePictures.cpp)
target_link_libraries(window-benchmark PRIVATE stemma-window-driver)
target_link_libraries(guide-pictures PRIVATE stemma-window-driver)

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
