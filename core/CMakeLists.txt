if(STEMMA_FFT STREQUAL "FFTW")
    set(stemma_fft_file Fftw)
    set(stemma_fft_package fftw3f)
elseif(STEMMA_FFT STREQUAL "KissFFT")
    set(stemma_fft_file KissFft)
    set(stemma_fft_package kissfft-float)
else()
    message(FATAL_ERROR "STEMMA_FFT is FFTW or KissFFT, not ${STEMMA_FFT}.")
endif()
configure_file(Dependencies.cmake.in ${PROJECT_BINARY_DIR}/Dependencies.cmake @ONLY)
include(${PROJECT_BINARY_DIR}/Dependencies.cmake)
# Only their headers are needed. For FFmpeg, io/audio/Ffmpeg.h says why.
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(nlohmann_json REQUIRED)
find_package(spectra REQUIRED)
pkg_check_modules(ffmpeg REQUIRED libavformat>=59.27 libavcodec libswresample libavutil)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/FftBy[^/]*$")
add_library(stemma-core STATIC ${sources} dsp/FftBy${stemma_fft_file}.cpp)
stemma_compile_by_folder(stemma-core)
target_precompile_headers(stemma-core PRIVATE ${standard_headers})
add_library(Stemma::core ALIAS stemma-core)
set_target_properties(stemma-core PROPERTIES EXPORT_NAME core POSITION_INDEPENDENT_CODE ON)
target_compile_features(stemma-core PUBLIC cxx_std_23)
target_include_directories(stemma-core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_include_directories(stemma-core SYSTEM PRIVATE ${ffmpeg_INCLUDE_DIRS})
target_compile_definitions(stemma-core PRIVATE
    # The kernels keep arrays of vectors, which the sizeless vectors of SVE and RVV cannot form.
    "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)"
)
target_link_libraries(stemma-core
    PRIVATE hwy::hwy TBB::tbb PkgConfig::stemma_libraries csv ${CMAKE_DL_LIBS}
        "$<BUILD_INTERFACE:Eigen3::Eigen;nlohmann_json::nlohmann_json;Spectra::Spectra>"
)
