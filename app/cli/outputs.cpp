#include "outputs.hpp"

#include <unistd.h>

#include <iostream>
#include <set>

#include "base/descriptor.hpp"
#include "base/files.hpp"
#include "base/language.hpp"
#include "export/csv.hpp"
#include "export/handout.hpp"
#include "export/mermaid.hpp"
#include "formats/replay.hpp"
#include "formats/trace_file.hpp"

namespace locklab::cli {

namespace {

void checkWritable(const std::string& path) {
  const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
  if (std::filesystem::is_directory(path))
    throw InputError(translated("cannot write {}: it is a folder", path));
  if (access(path.c_str(), W_OK) == 0 || access(folder.c_str(), W_OK) == 0) return;
  throw InputError(translated("cannot write {}: {}", path, systemError()));
}

}  // namespace

void checkOutputs(const Options& options, Names inputs) {
  std::set<std::filesystem::path> taken;
  const auto isFree = [&](const std::string& path) {
    std::error_code ignored;
    const bool isDevice =
        std::filesystem::exists(path, ignored) && !std::filesystem::is_regular_file(path, ignored);
    return isDevice ||
           taken.insert(std::filesystem::weakly_canonical(std::filesystem::absolute(path), ignored))
               .second;
  };
  inputs.insert(inputs.end(), options.locks.begin(), options.locks.end());
  inputs.push_back(options.subject);
  if (options.settings.contains("lock")) inputs.push_back(options.settings.at("lock"));
  for (const std::string& input : inputs) {
    if (input.find_first_of("/.") != std::string::npos) isFree(input);
  }
  for (const std::string& path : {options.trace, options.html, options.mermaid, options.csv}) {
    if (path.empty()) continue;
    checkWritable(path);
    if (!isFree(path))
      throw InputError(
          translated("cannot write {}: this command already reads or writes that file", path));
  }
}

void saveRun(const Options& options, const std::shared_ptr<const Run>& run,
             const Scenario& scenario) {
  if (!options.trace.empty()) {
    writeFile(options.trace, traceText(*run));
    if (const std::string why = whyNotReplayable(*run); !why.empty())
      std::cerr << "locklab-cli: "
                << translated("the trace is saved, but it cannot be replayed: {}", why) << '\n';
  }
  if (!options.html.empty()) writeFile(options.html, runHandout(run, scenario));
  if (!options.mermaid.empty()) writeFile(options.mermaid, mermaidText(*run));
  if (!options.csv.empty()) writeFile(options.csv, csvText(*run));
}

}  // namespace locklab::cli
