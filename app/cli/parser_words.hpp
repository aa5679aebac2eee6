#pragma once

#include <CLI/CLI.hpp>

// The words that CLI11 itself puts in the help and in its errors, in the reader's language.
namespace locklab::cli {

/// Call on the program and on each subcommand, before adding its options.
void translateHelp(CLI::App& app);
std::string refusalText(const CLI::ParseError& error);

}  // namespace locklab::cli
