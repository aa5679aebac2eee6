#include <csignal>
#include <iostream>
#include <nlohmann/json.hpp>
#include <thread>

#include "base/language.hpp"
#include "commands.hpp"
#include "formats/report_json.hpp"

namespace locklab::cli {
namespace {

/// The first Ctrl+C asks the run to stop, so that it reports what it has and takes its keys off a
/// borrowed server. The second ends the program at once.
std::stop_token stopOnInterrupt() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::stop_source source;
  std::thread([signals, source]() mutable {
    int signal = 0;
    while (sigwait(&signals, &signal) == 0 && source.request_stop()) {
    }
    std::_Exit(128 + signal);
  }).detach();
  return source.get_token();
}

ExitStatus refuse(const std::exception& error, ExitStatus status, bool json) {
  const std::string why = printable(causeOf(error));
  if (json) std::cout << jsonText(failureJson(why), 2) << '\n';
  std::cerr << "locklab-cli: " << why << '\n';
  return status;
}

ExitStatus runProgram(int argc, char** argv) {
  const bool json = std::find(argv, argv + argc, std::string_view("--json")) != argv + argc;
  try {
    Names arguments = takeArguments(argc, argv);
    chooseLanguage(arguments);
    std::optional<Options> options = parseOptions(arguments);
    if (!options) return ExitStatus::holds;
    options->control.stop = stopOnInterrupt();
    const ExitStatus status = carryOut(*options);
    if (!std::cout.flush()) throw LabError(translated("cannot write to standard output"));
    return status;
  } catch (const InputError& error) {
    return refuse(error, ExitStatus::badInput, json);
  } catch (const std::exception& error) {
    return refuse(error, ExitStatus::noVerdict, json);
  }
}

}  // namespace
}  // namespace locklab::cli

int main(int argc, char** argv) {
  return static_cast<int>(locklab::cli::runProgram(argc, argv));
}
