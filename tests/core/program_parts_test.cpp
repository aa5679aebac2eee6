#include "program/resp.hpp"
#include "program/tokens.hpp"
#include "support/lab_helpers.hpp"

namespace locklab::test {
namespace {

/// As the lab sends `one`, after it has seen another process send `other`.
std::string asSentByA(const std::string& one, const std::string& other) {
  TokenPlaces places;
  places.learn(Command("SET", "lock", one), Command("SET", "lock", other));
  const Command sent =
      TokenNames("A").named(TokenTable().withPlaceholders(Command("SET", "lock", one), places));
  return std::string(sent.words().back());
}

TEST(ProgramTokens, AreFoundWhateverTheirShape) {
  EXPECT_EQ(asSentByA("0b9d6f2e-1c3a-4e5f", "0b9d6f2e-77aa-4e5f"), "A");
  EXPECT_EQ(asSentByA("q+8/Zx==", "Lm/+01=="), "A");
  EXPECT_EQ(asSentByA("\x80\x01 \xff", "\x90zz\xfe"), "A");
  EXPECT_EQ(asSentByA("host:4711:main", "host:4712:main"), "host:A:main");
  EXPECT_EQ(asSentByA(R"({"id":"abc1","n":1})", R"({"id":"xyz2","n":1})"), R"({"id":"A","n":1})");
  EXPECT_EQ(asSentByA("locked", "locked"), "locked");
}

TEST(ProgramTokens, LeaveADeadlineForOthersToRead) {
  EXPECT_EQ(asSentByA("1000000000250-ab-cd", "1000000000250-ef-01"), "1000000000250-A");
  EXPECT_EQ(asSentByA("ab-cd_1000000000.25", "ef-01_1000000000.25"), "A_1000000000.25");
}

TEST(ProgramTokens, ATtlWithJitterIsNone) {
  TokenPlaces places;
  const Command one("SET", "lock", "x", "PX", "253");
  places.learn(one, Command("SET", "lock", "x", "PX", "259"));
  EXPECT_THAT(places.tokensIn(one), testing::IsEmpty());
}

TEST(ProgramProtocol, CommandsComeInPiecesPipelinesOrLines) {
  const Command get("GET", "a b");
  for (const std::string& bytes :
       {get.wire() + get.wire(), std::string("GET \"a b\"\r\n\nGET 'a b'\n")}) {
    CommandReader reader;
    std::vector<Command> found;
    for (const char byte : bytes) {
      reader.feed({&byte, 1});
      if (const auto command = reader.next()) found.push_back(*command);
    }
    EXPECT_THAT(found, testing::ElementsAre(get, get));
  }
}

TEST(ProgramProtocol, Resp3HasItsOwnTypes) {
  const Reply pair{
      Reply::Kind::array, {}, {{Reply::Kind::string, "a"}, {Reply::Kind::string, "1"}}};
  const auto inResp3 = [](const Command& command, const Reply& reply) {
    return encodedReply(command, reply, Protocol::resp3);
  };
  EXPECT_EQ(inResp3(Command("GET", "k"), {}), "_\r\n");
  EXPECT_EQ(inResp3(Command("HGETALL", "k"), pair), "%1\r\n$1\r\na\r\n$1\r\n1\r\n");
  EXPECT_EQ(inResp3(Command("ZRANGE", "k", 0, -1, "WITHSCORES"), pair),
            "*1\r\n*2\r\n$1\r\na\r\n,1\r\n");
  EXPECT_EQ(encodedPush(pair, Protocol::resp3), ">2\r\n$1\r\na\r\n$1\r\n1\r\n");
  EXPECT_EQ(encodedReply(Command("GET", "k"), {}, Protocol::resp2), "$-1\r\n");
  EXPECT_EQ(encodedReply(Command("BLPOP", "k", 1), {}, Protocol::resp2), "*-1\r\n");
}

}  // namespace
}  // namespace locklab::test
