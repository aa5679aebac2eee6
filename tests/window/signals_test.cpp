#include <csignal>

#include "window/window_fixture.hpp"

namespace locklab::test {
namespace {

TEST(Signals, EndTheRealProgramInGoodOrder) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    Program program("locklab", {"restart-with-aof"});
    ASSERT_TRUE(QTest::qWaitFor(
        [&] { return program.leftTemporaryFiles() && !childrenOf(program.pid()).empty(); },
        60'000));
    const std::vector<pid_t> servers = childrenOf(program.pid());
    kill(program.pid(), signal);
    EXPECT_EQ(program.finish().status, 128 + signal);
    EXPECT_FALSE(program.leftTemporaryFiles());
    EXPECT_TRUE(std::ranges::none_of(servers, isRunning));
  }
}

}  // namespace
}  // namespace locklab::test
