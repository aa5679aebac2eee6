#pragma once

#include "judge/run.hpp"
#include "program/program_client.hpp"

// What Live does differently where the lock is a program.
namespace locklab {

/// Starts the worker's process. Null for any other lock. Throws InputError or LabError.
ProgramClient* startProgram(Worker& worker);

/// Whether the lab can run the lock by itself, to see if it is free. For a program that takes
/// ptrace.
bool canBeProbed(const Settings& settings);

/// Enters what a Live run cannot establish of a program.
void doubtProgram(const Settings& settings, Caveats& caveats);

}  // namespace locklab
