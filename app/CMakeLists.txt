find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(stemma-cli
    cli/EvaluateCommand.cpp
    cli/SeparateCommand.cpp
    cli/Terminal.cpp
    cli/main.cpp
)
target_compile_definitions(stemma-cli PRIVATE STEMMA_VERSION="${PROJECT_VERSION}")
target_link_libraries(stemma-cli PRIVATE Stemma::core CLI11::CLI11 nlohmann_json::nlohmann_json)
