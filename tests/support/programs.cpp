#include "support/programs.hpp"

#include "check/matrix.hpp"
#include "formats/phrases.hpp"
#include "formats/trace_file.hpp"
#include "program/program_lock.hpp"

namespace locklab::test {

std::string testProgram(const std::string& kind) {
  return "'" LOCKLAB_BIN_DIR "/locklab-test-program' " + kind;
}

Settings withProgram(const std::string& command, Settings settings, int servers) {
  settings.lock = programLock({command, servers, serverUnderTest()}, settings);
  return settings;
}

void expectMatrixLike(std::string_view builtInLock, const std::string& command) {
  const Settings builtIn = settingsFor(builtInLock, 2);
  const LockKindPtr program = withProgram(command, builtIn).lock;
  CheckLabs labs(serverUnderTest());
  for (const Failing failing : {Failing::workers, Failing::servers}) {
    const MatrixRow expected = matrixRow(labs, builtIn, builtIn.lock, failing, {});
    const MatrixRow found = matrixRow(labs, builtIn, program, failing, {});
    for (std::size_t column = 0; column < expected.cells.size(); ++column) {
      EXPECT_EQ(found.cells.at(column).statuses, expected.cells[column].statuses)
          << builtInLock << ", " << matrixColumns(failing)[column].name << ": "
          << joined(found.cells[column].notes, "\n");
    }
  }
}

void expectRepeats(const std::string& command, int times) {
  std::vector<std::jthread> load;
  while (load.size() < std::thread::hardware_concurrency()) {
    load.emplace_back([](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
      }
    });
  }
  Settings settings = settingsFor("none", 2);
  settings.faults = {parseFault("stall A for 300 ms before its last work command")};
  Lab lab(serverUnderTest());
  std::string first;
  for (int time = 0; time < times; ++time) {
    const Run run = playScenario(lab, {.settings = withProgram(command, settings)});
    ASSERT_EQ(run.caveats.failure, "");
    ASSERT_EQ(countOf(run, EventKind::entered), 2);
    if (time == 0) first = traceText(run);
    ASSERT_EQ(traceText(run), first);
  }
}

}  // namespace locklab::test
