#include <algorithm>

#include "live/effects.hpp"

#include "base/language.hpp"

namespace locklab {
namespace {

bool setsTimeInPast(const Names& words, Millis unixNow) {
  if (words.size() < 3) return false;
  if (isAmong(words[0], {"EXPIRE", "PEXPIRE"})) return parseInteger(words[2]) <= 0;
  for (std::size_t at = 0; at + 1 < words.size(); ++at) {
    const std::int64_t time = parseInteger(words[at == 0 ? 2 : at + 1]).value_or(INT64_MAX);
    if (isAmong(words[at], {"PEXPIREAT", "PXAT"}) && time <= unixNow.count()) return true;
    if (isAmong(words[at], {"EXPIREAT", "EXAT"}) && time <= unixNow.count() / 1000) return true;
  }
  return false;
}

class Replayer {
 public:
  Replayer(ServerId server, const Observation& observation, const KnownKeys& known)
      : server_(server), known_(&known) {
    for (const std::string& line : observation.commands) {
      const Names words = splitCommandLine(line);
      if (isAmong(words.at(0), {"MULTI", "EXEC", "DISCARD", "WATCH", "UNWATCH", "WAIT", "SCRIPT"}))
        continue;
      commands_.push_back(Command::fromWords(words));
      mayEndKey_ = mayEndKey_ || setsTimeInPast(words, LabClock::epoch + known.clock());
      named_.insert(words.begin(), words.end());
    }
  }

  void read(const KeyNotice& notice) {
    const bool isKnown = known_->find(server_, notice.key).has_value() &&
                         std::ranges::count(effects.expired, notice.key) == 0;
    if (notice.what == "hexpired") {
      // Which field it was, the notice does not say. If it was the last, a "del" follows.
      if (isKnown) effects.expired.push_back(notice.key);
      fieldsGone_.insert(notice.key);
    } else if (notice.what == "del" && fieldsGone_.erase(notice.key) > 0) {
      return;
    } else if (notice.what != "expired") {
      exists_[notice.key] = notice.what != "del" && notice.what != "rename_from";
    } else if (isKnown && isNatural(notice.key)) {
      effects.expired.push_back(notice.key);
    } else if (isKnown || exists_.contains(notice.key)) {
      // Valkey says this of a key that a command has given a time in the past.
      exists_[notice.key] = false;
    }
  }

  void replay(Oracle& oracle) {
    if (!fieldsGone_.empty())
      effects.doubt = translated("a field of a hash expired, and Redis does not say which");
    if (exists_.empty()) return;
    for (const auto& [name, exists] : exists_) named_.insert(name);
    Keyspace before;
    for (const std::string& name : named_) {
      const auto key = known_->find(server_, name);
      if (key && std::ranges::count(effects.expired, name) == 0) before.push_back(*key);
    }
    const Keyspace after = oracle.keysAfter(before, known_->clock(), commands_);
    for (const auto& [name, exists] : exists_) {
      const KeyState* key = findKey(after, name);
      // A key that was given a time in the past is gone, although Redis has yet to say so.
      if (exists != (key != nullptr) && !(exists && mayEndKey_))
        effects.doubt = translated("a command did something else when it was run again");
      effects.written.emplace_back(name,
                                   key != nullptr && exists ? std::optional(*key) : std::nullopt);
    }
  }

  Effects effects;

 private:
  bool isNatural(const std::string& key) {
    if (exists_.contains(key)) return false;
    if (!mayEndKey_ || !named_.contains(key) || known_->mustHaveExpired(server_, key)) return true;
    if (!known_->mayHaveExpired(server_, key)) return false;
    effects.doubt = translated("a key may have expired just as a command would have ended it");
    return true;
  }

  ServerId server_;
  const KnownKeys* known_;
  std::vector<Command> commands_;
  bool mayEndKey_ = false;
  std::set<std::string> named_;
  std::map<std::string, bool> exists_;  ///< For each key that was touched, by its last notice.
  std::set<std::string> fieldsGone_;
};

}  // namespace

Effects effectsByReplay(const Event& command, const Observation& observation,
                        const KnownKeys& known, const KeyFilter& follows, Oracle& oracle) {
  if (observation.notices.empty()) return {};
  Replayer replayer(command.exchange()->server, observation, known);
  for (const KeyNotice& notice : observation.notices) {
    if (follows(notice.key)) replayer.read(notice);
  }
  replayer.replay(oracle);
  return replayer.effects;
}

}  // namespace locklab
