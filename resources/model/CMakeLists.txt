# Each file of little-endian floats becomes a list of words for core/methods/learned/Weights.cpp.
foreach(name direct context count mask member presence pitch harmonic track link share scales)
    set(file ${CMAKE_CURRENT_SOURCE_DIR}/${name}.weights)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} bytes HEX)
    string(REGEX REPLACE "(..)(..)(..)(..)" "0x\\4\\3\\2\\1,\n" words "${bytes}")
    file(CONFIGURE OUTPUT weights/${name}.inc CONTENT "${words}")
endforeach()
target_include_directories(stemma-core PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# What fit.py loads, so that it fits on the very features that the programs compute.
add_library(stemma-fitting MODULE Bridge.cpp PointSteps.cpp)
stemma_compile_by_folder(stemma-fitting)
set_target_properties(stemma-fitting PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_link_libraries(stemma-fitting PRIVATE Stemma::core)
