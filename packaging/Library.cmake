# Stemma::core, for find_package(Stemma).
include(CMakePackageConfigHelpers)

set(headers ${CMAKE_INSTALL_INCLUDEDIR}/stemma)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Stemma)

# Programs write <stemma/core/...>, and the headers name each other as "core/...".
install(TARGETS stemma-core EXPORT StemmaTargets COMPONENT library
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} ${headers})
# Those left out wrap a library whose headers a program need not have.
install(DIRECTORY ../core DESTINATION ${headers} COMPONENT library
    FILES_MATCHING PATTERN *.h
    REGEX "/(Container|Demuxer|EigenView|Ffmpeg|Format|.*Json|Losses|Retiming|Migration|SoundFile|Track(De|En)coder)\\.h$" EXCLUDE)

write_basic_package_version_file(StemmaConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT StemmaTargets NAMESPACE Stemma:: DESTINATION ${package} COMPONENT library)
install(FILES StemmaConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/StemmaConfigVersion.cmake
    ${PROJECT_BINARY_DIR}/Dependencies.cmake DESTINATION ${package} COMPONENT library)
