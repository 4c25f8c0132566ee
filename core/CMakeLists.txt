find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(TBB REQUIRED)
pkg_check_modules(kissfft REQUIRED IMPORTED_TARGET kissfft-float)
pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET sndfile)

add_library(stemma-core STATIC
    audio/AudioReader.cpp
    audio/AudioWriter.cpp
    audio/Demo.cpp
    audio/Recording.cpp
    base/AtomicFile.cpp
    base/Parallel.cpp
    cues/Cues.cpp
    cues/Outlines.cpp
    cues/Rows.cpp
    cues/SpectralCues.cpp
    cues/TemporalCues.cpp
    document/Document.cpp
    learned/Affinities.cpp
    learned/LearnedMasks.cpp
    learned/MaskCues.cpp
    learned/Network.cpp
    learned/SourceCount.cpp
    learned/Weights.cpp
    metrics/Correlations.cpp
    metrics/Evaluation.cpp
    nmf/Components.cpp
    nmf/KlKernel.cpp
    nmf/Nmf.cpp
    nmf/PanelMatrix.cpp
    pipeline/Analysis.cpp
    pipeline/Decomposition.cpp
    pipeline/Export.cpp
    pipeline/Settings.cpp
    render/Renderer.cpp
    simd/VectorMath.cpp
    stft/Bands.cpp
    stft/Fft.cpp
    stft/FrameGrid.cpp
    stft/Magnitudes.cpp
    stft/Stft.cpp
    tree/Distances.cpp
    tree/Linkage.cpp
    tree/Mfcc.cpp
    tree/Tree.cpp
)
add_library(Stemma::core ALIAS stemma-core)
target_include_directories(stemma-core PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(stemma-core PRIVATE
    # The kernels keep arrays of vectors, which the sizeless vectors of SVE and RVV cannot form.
    "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)"
)
target_link_libraries(stemma-core
    PUBLIC fmt::fmt
    PRIVATE Eigen3::Eigen hwy::hwy TBB::tbb PkgConfig::kissfft PkgConfig::sndfile
)
