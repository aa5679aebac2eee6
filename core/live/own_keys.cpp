#include "live/own_keys.hpp"

#include <algorithm>
#include <thread>

#include "base/errors.hpp"
#include "base/language.hpp"

namespace locklab {
namespace {

constexpr int mostRedirections = 5;

/// The same login at the address of "MOVED 8718 10.0.0.2:6380".
std::optional<Endpoint> redirectionIn(const Reply& reply, Endpoint endpoint) {
  const std::vector<std::string_view> words = split(reply.text, ' ');
  if (!reply.isError() || words.size() != 3 || (words[0] != "MOVED" && words[0] != "ASK"))
    return std::nullopt;
  const std::size_t colon = words[2].rfind(':');
  if (colon == std::string_view::npos) return std::nullopt;
  if (colon > 0) endpoint.host = words[2].substr(0, colon);
  endpoint.port = static_cast<int>(parseInteger(words[2].substr(colon + 1)).value_or(0));
  return endpoint;
}

std::optional<Endpoint> primaryOf(Connection& replica, Endpoint endpoint) {
  const Reply role = replica.ask(Command("ROLE"));
  if (role.items.size() < 3 || role.items[0] != "slave") return std::nullopt;
  endpoint.host = role.items[1].text;
  endpoint.port = static_cast<int>(role.items[2].number());
  return endpoint;
}

}  // namespace

BorrowedPlace findPlace(const Endpoint& given, bool wantsHashTag) {
  const std::string name = randomHex(16);
  BorrowedPlace place{given, "locklab:" + name + ":"};
  // These two never share a slot. Asking so needs no right beyond the run's own keys.
  const bool isCluster = Connection(given)
                             .ask(Command("EXISTS", place.keyPrefix + "a", place.keyPrefix + "b"))
                             .text.starts_with("CROSSSLOT");
  if (isCluster || wantsHashTag) place.keyPrefix = "locklab:{" + name + "}:";
  for (int hops = 0; isCluster && hops < mostRedirections; ++hops) {
    const auto other =
        redirectionIn(Connection(place.endpoint).ask(Command("EXISTS", place.keyPrefix)), given);
    if (!other) break;
    place.endpoint = *other;
  }
  return place;
}

Names KeyRemover::remove(Names keys) {
  const auto deadline = std::chrono::steady_clock::now() + Millis{1500};
  for (keys = removeOnce(keys);
       !keys.empty() && mayPass_ && std::chrono::steady_clock::now() < deadline;
       keys = removeOnce(keys)) {
    std::this_thread::sleep_for(Millis{100});
  }
  return keys;
}

Names KeyRemover::removeOnce(const Names& keys) {
  mayPass_ = false;
  Names left;
  auto key = keys.begin();
  try {
    Names words{"DEL"};
    words.insert(words.end(), keys.begin(), keys.end());
    if (keys.empty() || !ask(Command::fromWords(words)).isError()) return {};
    for (; key != keys.end(); ++key) {
      if (!removeOne(*key)) left.push_back(*key);
    }
  } catch (const LabError& error) {
    trouble_ = error.what();
    mayPass_ = true;
    connections_.clear();
    left.insert(left.end(), key, keys.end());
  }
  return left;
}

bool KeyRemover::removeOne(const std::string& key) {
  for (const Command& removal :
       {Command("DEL", key), Command("UNLINK", key), Command("PEXPIRE", key, 0),
        Command("EXPIRE", key, 0), Command("PEXPIREAT", key, 1), Command("GETDEL", key),
        Command("SET", key, "", "XX", "PX", 1)}) {
    const Reply reply = ask(removal);
    if (!reply.isError()) return true;
    const std::string_view code = split(reply.text, ' ').front();
    const bool isOfCommand = code == "NOPERM" || code == "WRONGTYPE" || code == "ERR";
    if (removal.is("DEL"))
      trouble_ = code == "NOPERM" ? translated("this user may not delete keys")
                                  : withoutAddress(reply.text);
    mayPass_ = mayPass_ || !isOfCommand;
    if (!isOfCommand) break;
  }
  return ask(Command("EXISTS", key)) == "0";
}

Reply KeyRemover::ask(const Command& command) {
  Reply reply = connectionTo(endpoint_).ask(command);
  for (int hops = 0; hops < mostRedirections; ++hops) {
    const bool demoted = reply.isError() && reply.text.starts_with("READONLY") && hops == 0;
    const auto other =
        demoted ? primaryOf(connectionTo(endpoint_), endpoint_) : redirectionIn(reply, endpoint_);
    if (!other) break;
    try {
      Connection& connection = connectionTo(*other);
      if (reply.text.starts_with("ASK")) connection.ask(Command("ASKING"));
      const Reply there = connection.ask(command);
      // A replica that is not in step with its new primary keeps its own copy.
      if (demoted) break;
      reply = there;
    } catch (const LabError&) {
      if (!demoted) throw;
      break;
    }
  }
  return reply;
}

Connection& KeyRemover::connectionTo(const Endpoint& endpoint) {
  return connections_.try_emplace(endpoint.address(), endpoint).first->second;
}

}  // namespace locklab
