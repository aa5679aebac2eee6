#pragma once

#include "check/matrix.hpp"
#include "formats/event_json.hpp"

// What --json prints.
namespace locklab {

Json runJson(const Run& run);
Json checkJson(const CheckResult& result);
Json matrixRowJson(const MatrixRow& row);
/// For a command that could give no verdict at all.
Json failureJson(const std::string& why);

}  // namespace locklab
