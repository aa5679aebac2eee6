find_package(PkgConfig REQUIRED)
pkg_check_modules(hiredis REQUIRED IMPORTED_TARGET hiredis)
add_executable(locklab-test-program lock_program.cpp)
target_link_libraries(locklab-test-program PRIVATE PkgConfig::hiredis)
add_dependencies(locklab-tests locklab-test-program)

# A test forbids ptrace with it.
pkg_check_modules(seccomp REQUIRED IMPORTED_TARGET libseccomp)
target_link_libraries(locklab-tests PRIVATE PkgConfig::seccomp)
