find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(tomlplusplus REQUIRED)
include(GoogleTest)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(locklab_test_support STATIC ${support_sources})
target_include_directories(locklab_test_support PUBLIC .)
target_link_libraries(locklab_test_support PUBLIC locklab_core GTest::gmock)
target_compile_definitions(locklab_test_support PUBLIC
  LOCKLAB_SOURCE_DIR="${PROJECT_SOURCE_DIR}" LOCKLAB_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

function(add_locklab_tests name)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE locklab_test_support)
  # Test code waits on servers; optimizing it would only lengthen the build.
  target_compile_options(${name} PRIVATE -O0)
  gtest_discover_tests(${name} NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300)
endfunction()

add_locklab_tests(locklab-tests core/*.cpp cli/*.cpp)
target_link_libraries(locklab-tests PRIVATE GTest::gtest_main rapidcheck locklab_fuzz_targets
                      tomlplusplus::tomlplusplus)
add_dependencies(locklab-tests locklab-cli)
add_subdirectory(programs)

add_test(NAME Reference.SpinAgreesOnSeededSettings
         COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/reference/agree-with-spin" $<TARGET_FILE:locklab-cli> 8)
set_tests_properties(Reference.SpinAgreesOnSeededSettings PROPERTIES SKIP_RETURN_CODE 77)

if(LOCKLAB_WINDOW)
  find_package(Qt6 REQUIRED COMPONENTS Test)
  add_locklab_tests(locklab-window-tests window/*.cpp)
  target_link_libraries(locklab-window-tests PRIVATE locklab_window Qt6::Test)
  add_dependencies(locklab-window-tests locklab)

  file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.cpp)
  add_executable(locklab-bench ${bench_sources})
  target_link_libraries(locklab-bench PRIVATE locklab_test_support locklab_window)
endif()
