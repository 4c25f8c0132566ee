find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets)

# Their time goes into core, and they compile much faster like this.
add_compile_options($<$<CONFIG:Release>:-O1>)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(stemma-cli ${cli_sources})
stemma_compile_by_folder(stemma-cli)
target_compile_definitions(stemma-cli PRIVATE STEMMA_VERSION="${PROJECT_VERSION}")
target_link_libraries(stemma-cli PRIVATE Stemma::core CLI11::CLI11 nlohmann_json::nlohmann_json)

add_executable(stemma window/main.cpp)
target_compile_definitions(stemma PRIVATE STEMMA_VERSION="${PROJECT_VERSION}")
target_link_libraries(stemma PRIVATE stemma-ui)
