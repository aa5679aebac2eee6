#include <algorithm>

#include "live/effects.hpp"

namespace locklab {
namespace {

class ReplyReader {
 public:
  ReplyReader(const Exchange& exchange, const KnownKeys& known)
      : exchange_(&exchange), known_(&known) {}

  void read(const std::vector<std::string_view>& words) {
    const std::string name(words[1]);
    const std::string_view verb = words[0];
    const bool done = exchange_->reply.ok();
    if (verb == "SET" || verb == "SETNX") {
      if (!done) return;
      if (verb == "SETNX" || std::ranges::count(words, "NX") > 0) foundGone(name);
      KeyState key{name, "string", {std::string(words.at(2))}};
      if (std::ranges::count(words, "PX") > 0)
        key.ttl = Millis{parseInteger(words.back()).value_or(0)};
      effects.written.emplace_back(name, std::move(key));
    } else if (!done) {
      foundGone(name);
    } else if (auto key = verb == "GET" ? std::nullopt : known_->find(exchange_->server, name)) {
      if (verb == "PEXPIRE") key->ttl = Millis{parseInteger(words.at(2)).value_or(0)};
      if (verb == "DEL") key.reset();
      effects.written.emplace_back(name, std::move(key));
    }
  }

  void foundGone(const std::string& name) {
    if (known_->find(exchange_->server, name)) effects.expired = {name};
  }

  Effects effects;

 private:
  const Exchange* exchange_;
  const KnownKeys* known_;
};

}  // namespace

Effects effectsByReply(const Event& command, const Observation& observation, const KnownKeys& known,
                       const KeyFilter& follows) {
  const Exchange& exchange = *command.exchange();
  ReplyReader reader(exchange, known);
  const auto words = exchange.command.words();
  if (!exchange.command.runsScript()) {
    if (words.size() > 1 && follows(words[1])) reader.read(words);
    return reader.effects;
  }
  // The built-in scripts answer yes exactly when their SET or DEL took effect.
  bool onlyLooked = !observation.commands.empty();
  for (const std::string& line : observation.commands) {
    const Names inner = splitCommandLine(line);
    onlyLooked = onlyLooked && inner.at(0) == "GET";
    if (inner.at(0) != "GET" && follows(inner.at(1))) reader.read({inner.begin(), inner.end()});
  }
  if (!onlyLooked) return reader.effects;
  // A script that would have acted on its own key did not, so that key had gone.
  const auto key = known.find(exchange.server, std::string(words.at(3)));
  if (key && std::ranges::count(words, key->items.at(0)) > 0) reader.foundGone(key->name);
  return reader.effects;
}

}  // namespace locklab
