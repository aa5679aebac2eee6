find_package(CLI11 REQUIRED)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(locklab-cli ${cli_sources})
target_link_libraries(locklab-cli PRIVATE locklab_core CLI11::CLI11)
