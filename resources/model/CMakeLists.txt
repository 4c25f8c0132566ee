# Each file of little-endian floats becomes a list of words for core/methods/learned/Weights.cpp.
# NAME.weights is current. NAME-ID.weights is retired, and stays for the projects that depend on it.
file(GLOB files CONFIGURE_DEPENDS *.weights)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
foreach(file IN LISTS files)
    file(READ ${file} bytes HEX)
    string(REGEX REPLACE "(..)(..)(..)(..)" "0x\\4\\3\\2\\1,\n" words "${bytes}")
    file(SHA256 ${file} id)
    string(SUBSTRING ${id} 0 8 id)
    cmake_path(GET file STEM stem)
    string(REGEX REPLACE "-.*" "" name ${stem})
    string(COMPARE EQUAL ${name} ${stem} current)
    string(MAKE_C_IDENTIFIER ${stem}_words variable)
    string(APPEND lists "const std::initializer_list<std::uint32_t> ${variable}{${words}};\n")
    string(APPEND rows "File{\"${name}\", \"${id}\", ${current} == 1, ${variable}},\n")
endforeach()
file(CONFIGURE OUTPUT Weights.inc CONTENT "${lists}const std::array files{${rows}};\n")
target_include_directories(stemma-core PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# What fit.py loads, so that it fits on the very features that the programs compute.
add_library(stemma-fitting MODULE Bridge.cpp PointSteps.cpp)
stemma_compile_by_folder(stemma-fitting)
set_target_properties(stemma-fitting PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_link_libraries(stemma-fitting PRIVATE Stemma::core)
