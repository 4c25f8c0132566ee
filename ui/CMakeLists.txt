find_package(Qt6 6.4 REQUIRED COMPONENTS DBus Multimedia PrintSupport Svg SvgWidgets Widgets)
find_package(QCustomPlotQt6 REQUIRED)
pkg_check_modules(playback REQUIRED IMPORTED_TARGET libpulse libswresample libavutil)

set(CMAKE_AUTOMOC ON)
# Its time goes into core and Qt, and it compiles much faster like this.
add_compile_options($<$<CONFIG:Release>:-O1>)

# All of the window's state and work, with no widgets.
file(GLOB session_sources CONFIGURE_DEPENDS session/*.cpp)
add_library(stemma-session STATIC ${session_sources})
stemma_compile_by_folder(stemma-session)
target_precompile_headers(stemma-session PRIVATE
    ${standard_headers} <QCoreApplication> <QThreadPool> <QTimer>)
target_link_libraries(stemma-session PUBLIC Stemma::core Qt6::Multimedia PRIVATE PkgConfig::playback)

file(GLOB_RECURSE widget_sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM widget_sources ${session_sources})
add_library(stemma-ui STATIC ${widget_sources})
stemma_compile_by_folder(stemma-ui)
target_precompile_headers(stemma-ui PRIVATE ${standard_headers} <QWidget> <QPainter> <QThreadPool>)
target_link_libraries(stemma-ui
    PUBLIC stemma-session Qt6::Widgets
    PRIVATE QCustomPlotQt6::QCustomPlotQt6 Qt6::DBus Qt6::PrintSupport Qt6::SvgWidgets
)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB artwork CONFIGURE_DEPENDS ${resources}/icons/*.svg ${resources}/theme/*.qss)
qt_add_resources(stemma-ui artwork PREFIX / BASE ${resources} FILES ${artwork})
