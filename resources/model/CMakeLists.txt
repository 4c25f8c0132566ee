# Each file of weights is embedded in core/methods/learned/Weights.cpp.
# NAME.weights is current. NAME-ID.weights is retired, and stays for the projects that depend on it.
file(GLOB files CONFIGURE_DEPENDS *.weights)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
foreach(file IN LISTS files)
    file(SHA256 ${file} id)
    string(SUBSTRING ${id} 0 8 id)
    cmake_path(GET file STEM stem)
    string(REGEX REPLACE "-.*" "" name ${stem})
    string(COMPARE EQUAL ${name} ${stem} current)
    string(MAKE_C_IDENTIFIER ${stem}_bytes variable)
    string(APPEND lists "const unsigned char ${variable}[] = {\n#embed \"${file}\"\n};\n")
    string(APPEND rows "File{\"${name}\", \"${id}\", ${current} == 1, ${variable}},\n")
endforeach()
# Both compilers have #embed, but warn that it is not yet in C++23.
file(CONFIGURE OUTPUT Weights.inc CONTENT
    "#pragma GCC system_header\n${lists}const std::array files{${rows}};\n")
target_include_directories(stemma-core PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# What fit.py loads, so that it fits on the very features that the programs compute.
add_library(stemma-fitting MODULE
    Bridge.cpp CallSteps.cpp LayerSteps.cpp PointingSteps.cpp PointSteps.cpp)
stemma_compile_by_folder(stemma-fitting)
set_target_properties(stemma-fitting PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_link_libraries(stemma-fitting PRIVATE Stemma::core)
