find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(hiredis REQUIRED IMPORTED_TARGET hiredis)
pkg_check_modules(seccomp REQUIRED IMPORTED_TARGET libseccomp)
find_package(Boost CONFIG REQUIRED COMPONENTS locale)
find_library(UNISTRING_LIBRARY unistring REQUIRED)
find_path(UNISTRING_HEADERS unilbrk.h REQUIRED)
find_package(fmt REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(absl REQUIRED)

# Preloaded into redis-server, which knows nothing of our sanitizers or our C++ runtime.
add_library(locklab_clock MODULE preload/clock.cpp)
target_compile_options(locklab_clock PRIVATE -fno-sanitize=all -fno-exceptions -g0)
target_link_options(locklab_clock PRIVATE -fno-sanitize=all -s LINKER:--as-needed)

include("${PROJECT_SOURCE_DIR}/cmake/catalogues.cmake")

# The programs carry their lessons, their translations, the source that the cards show and the
# clock library.
file(GLOB shown CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
     locks/*pp workloads/shown/*pp ../scenarios/*.toml ../examples/*.toml ../assets/*.qss
     ../assets/*.svg ../assets/*.css ../assets/*.js ../assets/*.html ../assets/*.toml ../assets/*/*.toml)
list(TRANSFORM shown PREPEND "${PROJECT_SOURCE_DIR}/" OUTPUT_VARIABLE shown_paths)
list(APPEND shown ${catalogue_names})
list(APPEND shown_paths ${catalogue_paths})
add_custom_command(
  OUTPUT embedded_files.cpp
  COMMAND "${CMAKE_COMMAND}" -DOUTPUT=embedded_files.cpp "-DNAMES=${shown};clock.so"
          "-DPATHS=${shown_paths};$<TARGET_FILE:locklab_clock>"
          -P "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
  DEPENDS ${shown_paths} locklab_clock "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
  COMMENT "Embedding lessons and lock sources"
  VERBATIM)
set_source_files_properties(embedded_files.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# One header that includes a whole folder, so that a new lock or invariant needs no #include line.
function(include_every folder header)
  file(GLOB includes CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" ${folder}/*.hpp)
  list(TRANSFORM includes REPLACE "(.+)" "#include \"\\1\"\n")
  string(JOIN "" includes ${includes})
  file(CONFIGURE OUTPUT ${header} CONTENT "#pragma once\n${includes}")
endfunction()
include_every(locks every_lock.hpp)
include_every(judge/invariants every_invariant.hpp)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/preload/[^/]*$")
add_library(locklab_core STATIC ${sources} embedded_files.cpp)
target_include_directories(locklab_core PUBLIC . PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_include_directories(locklab_core SYSTEM PRIVATE "${UNISTRING_HEADERS}")
target_compile_definitions(locklab_core PUBLIC LOCKLAB_VERSION="${PROJECT_VERSION}")
target_link_libraries(locklab_core
  PUBLIC fmt::fmt Threads::Threads nlohmann_json::nlohmann_json absl::flat_hash_map absl::flat_hash_set absl::node_hash_map absl::node_hash_set
         absl::inlined_vector
  PRIVATE PkgConfig::hiredis PkgConfig::seccomp tomlplusplus::tomlplusplus Boost::locale
          "${UNISTRING_LIBRARY}")
