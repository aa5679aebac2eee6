find_package(CLI11 REQUIRED)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(locklab-cli ${cli_sources})
target_link_libraries(locklab-cli PRIVATE locklab_core CLI11::CLI11)

if(LOCKLAB_WINDOW)
  find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg)
  file(GLOB window_sources CONFIGURE_DEPENDS window/*/*.cpp window/*/*.hpp)
  add_library(locklab_window STATIC ${window_sources})
  set_target_properties(locklab_window PROPERTIES AUTOMOC ON)
  target_include_directories(locklab_window PUBLIC window)
  target_link_libraries(locklab_window PUBLIC locklab_core Qt6::Widgets Qt6::Svg)

  add_executable(locklab window/main.cpp)
  target_link_libraries(locklab PRIVATE locklab_window)
endif()
