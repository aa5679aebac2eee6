#include "program/resp.hpp"

#include <fmt/format.h>
#include <algorithm>

#include <span>

#include "base/errors.hpp"
#include "base/language.hpp"
#include "redis/command_traits.hpp"
#include "redis/hiredis.hpp"
#include "redis/signal_commands.hpp"

namespace locklab {
namespace {

[[noreturn]] void refuseBytes() {
  throw LabError(translated("what it sent to LOCKLAB_REDIS_URL is not the Redis protocol"));
}

std::string encoded(const Reply& reply, Protocol protocol, char aggregate = '*') {
  switch (reply.kind) {
    case Reply::Kind::status:
      return "+" + reply.text + "\r\n";
    case Reply::Kind::error:
      return "-" + reply.text + "\r\n";
    case Reply::Kind::integer:
      return ":" + reply.text + "\r\n";
    case Reply::Kind::string:
      return fmt::format("${}\r\n{}\r\n", reply.text.size(), reply.text);
    case Reply::Kind::array:
      break;
    default:
      return protocol == Protocol::resp3 ? "_\r\n" : "$-1\r\n";
  }
  std::string bytes =
      fmt::format("{}{}\r\n", aggregate, reply.items.size() / (aggregate == '%' ? 2 : 1));
  for (const Reply& item : reply.items) bytes += encoded(item, protocol);
  return bytes;
}

std::string encodedScore(const Reply& score) {
  return score.kind == Reply::Kind::string ? "," + score.text + "\r\n"
                                           : encoded(score, Protocol::resp3);
}

/// Items that end with a score.
std::string encodedScored(std::span<const Reply> items) {
  std::string bytes = fmt::format("*{}\r\n", items.size());
  for (const Reply& item : items)
    bytes += &item == &items.back() ? encodedScore(item) : encoded(item, Protocol::resp3);
  return bytes;
}

std::string encodedInResp3(const Command& command, const Reply& reply) {
  const std::string_view verb = command.verb();
  const auto words = command.words();
  if (isAmong(verb, {"ZSCORE", "ZINCRBY"})) return encodedScore(reply);
  if (isAmong(verb, {"HELLO", "HGETALL"})) return encoded(reply, Protocol::resp3, '%');
  if (isAmong(verb, {"SMEMBERS", "SINTER", "SUNION", "SDIFF"}))
    return encoded(reply, Protocol::resp3, '~');
  if (reply.kind != Reply::Kind::array) return encoded(reply, Protocol::resp3);
  const bool pops = isAmong(verb, {"ZPOPMIN", "ZPOPMAX"});
  if (isAmong(verb, {"BZPOPMIN", "BZPOPMAX"}) || (pops && words.size() == 2))
    return encodedScored(reply.items);
  const bool withScores =
      lowered(verb).starts_with('z') &&
      std::ranges::any_of(words, [](auto word) { return sameIgnoringCase(word, "WITHSCORES"); });
  if (!pops && !withScores) return encoded(reply, Protocol::resp3);
  std::string bytes = fmt::format("*{}\r\n", reply.items.size() / 2);
  for (std::size_t first = 0; first + 1 < reply.items.size(); first += 2)
    bytes += encodedScored(std::span(reply.items).subspan(first, 2));
  return bytes;
}

}  // namespace

CommandReader::CommandReader() : reader_(redisReaderCreate(), redisReaderFree) {}

void CommandReader::feed(std::string_view bytes) {
  if (!isInline_) isInline_ = !bytes.starts_with('*');
  if (isInline_ == true) {
    lines_ += bytes;
  } else {
    redisReaderFeed(reader_.get(), bytes.data(), bytes.size());
  }
}

std::optional<Command> CommandReader::next() {
  for (std::size_t end = 0; (end = lines_.find('\n')) != std::string::npos;) {
    const std::string line(trimmed(std::string_view(lines_).substr(0, end)));
    lines_.erase(0, end + 1);
    if (printable(line) != line) refuseBytes();
    if (!line.empty()) return Command::fromWords(splitCommandLine(line));
  }
  void* raw = nullptr;
  if (redisReaderGetReply(reader_.get(), &raw) != REDIS_OK) refuseBytes();
  if (raw == nullptr) return std::nullopt;
  const std::unique_ptr<redisReply, void (*)(void*)> array(static_cast<redisReply*>(raw),
                                                           freeReplyObject);
  Names words;
  for (const redisReply* word : std::span(array->element, array->elements)) {
    if (word->type != REDIS_REPLY_STRING) refuseBytes();
    words.emplace_back(word->str, word->len);
  }
  if (words.empty()) refuseBytes();
  return Command::fromWords(words);
}

std::string encodedReply(const Command& command, const Reply& reply, Protocol protocol) {
  if (protocol == Protocol::resp3) return encodedInResp3(command, reply);
  const bool nilIsArray = command.is("EXEC") || isBlockingPop(command);
  return reply.isNil() && nilIsArray ? "*-1\r\n" : encoded(reply, protocol);
}

std::string encodedPush(const Reply& reply, Protocol protocol) {
  return encoded(reply, protocol, protocol == Protocol::resp3 ? '>' : '*');
}

}  // namespace locklab
