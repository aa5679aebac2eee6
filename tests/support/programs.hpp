#pragma once

#include "support/lab_helpers.hpp"

namespace locklab::test {

/// The command line of tests/programs/lock_program.cpp.
std::string testProgram(const std::string& kind);
Settings withProgram(const std::string& command, Settings settings, int servers = 1);

/// In every column of the matrix, with two workers.
void expectMatrixLike(std::string_view builtInLock, const std::string& command);
/// Plays one schedule with a stall that many times, each on new processes, while every core is
/// busy.
void expectRepeats(const std::string& command, int times);

}  // namespace locklab::test
