#include "live/live_servers.hpp"

#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/language.hpp"
#include "live/own_keys.hpp"

namespace locklab {

namespace {

void checkBorrowable(const Settings& settings) {
  const Settings usual;
  if (!settings.lock->isBuiltIn()) {
    throw InputError(
        translated("a lock file or a program runs only on the lab's own servers, so leave the "
                   "server URL out"));
  }
  if (layoutOf(settings).lockServers > 1) {
    throw InputError(
        translated("{} needs several servers, so leave the server URL out", settings.lock->name));
  }
  if (settings.topology != usual.topology || settings.persistence != usual.persistence ||
      settings.eviction != usual.eviction) {
    throw InputError(translated(
        "topology, persistence and eviction are for the lab's own servers, so leave them or the "
        "server URL out"));
  }
}

}  // namespace

std::vector<std::string_view> keysOf(const Command& command) {
  const std::vector<std::string_view> words = command.words();
  constexpr std::array keyless{"WAIT", "ECHO", "PING", "PUBLISH", "SCRIPT"};
  if (words.size() < 2 ||
      std::ranges::any_of(keyless, [&](const char* verb) { return command.is(verb); }))
    return {};
  if (!command.runsScript()) return {words[1]};
  const std::int64_t count = words.size() > 2 ? parseInteger(words[2]).value_or(0) : 0;
  if (count < 1 || count > std::ssize(words) - 3) return {};
  return {words.begin() + 3, words.begin() + 3 + count};
}

LiveServers::LiveServers(const Settings& settings, const ServerProgram& program,
                         std::optional<Endpoint> borrowed)
    : settings_(&settings),
      borrowed_(std::move(borrowed)),
      pool_(program, ServerPool::Clocks::wall),
      conditions_(layoutOf(settings)) {
  if (borrowed_) checkBorrowable(settings);
  for (const Fault& fault : settings.faults) {
    if (const std::string objection = objectionInLive(fault.move, areBorrowed());
        !objection.empty()) {
      throw InputError(
          translatedIn("a fault that is refused", "cannot {}: {}", fault.text, objection));
    }
  }
  if (borrowed_) {
    try {
      BorrowedPlace place = findPlace(*borrowed_, settings.hashTag == HashTag::yes);
      borrowed_ = std::move(place.endpoint);
      keyPrefix_ = std::move(place.keyPrefix);
    } catch (const LabError& error) {
      throw LabError(fmt::format("{}: {}", borrowed_->address(), error.what()));
    }
    return;
  }
  if (settings.hashTag == HashTag::yes) keyPrefix_ = "{lab}:";
  pool_.reset(settings);
  if (!conditions_.layout.isManaged()) return;
  group_ =
      settings.topology == Topology::sentinel ? startSentinelGroup(program) : startCluster(program);
  for (const std::size_t node : group_->dataNodes()) {
    Command rights = rightsFor(settings.lock->traits);
    group_->connect(node).requireAll(
        std::array{std::move(rights), Command("ACL", "SETUSER", "worker", "+asking", "+role")});
  }
}

Channel LiveServers::channelOf(ServerId server) const {
  return static_cast<Channel>(borrowed_ ? 0 : pool_.placeOf(server));
}

const Server& LiveServers::serverOf(Channel channel) const {
  return isOfGroup(channel) ? (*group_)[indexOf(channel) - serverCount]
                            : pool_.at(indexOf(channel));
}

const Endpoint& LiveServers::adminEndpoint(Channel channel) const {
  return borrowed_ ? *borrowed_ : serverOf(channel).adminEndpoint();
}

const Endpoint& LiveServers::workerEndpoint(Channel channel) const {
  return borrowed_ ? *borrowed_ : serverOf(channel).workerEndpoint();
}

void LiveServers::noteKeysOf(const Exchange& exchange) const {
  constexpr std::size_t mostShown = 4;
  const bool toCluster =
      settings_->topology == Topology::cluster && exchange.server == ServerId::lock;
  if (!borrowed_ && !toCluster) return;
  for (const std::string_view word :
       borrowed_ ? exchange.command.words() : keysOf(exchange.command)) {
    if (!word.starts_with(keyPrefix_)) continue;
    const std::lock_guard lock(keysMutex_);
    if (!keys_.contains(word) && (borrowed_ || keys_.size() < mostShown)) keys_.emplace(word);
  }
}

std::vector<Channel> LiveServers::lockPrimaries() const {
  std::vector<Channel> channels;
  for (int number = 1; !group_ && number <= conditions_.layout.lockServers; ++number) {
    if (!conditions_[lockServer(number)].down) channels.push_back(channelOf(lockServer(number)));
  }
  for (const std::size_t node : group_ ? group_->dataNodes() : std::vector<std::size_t>{}) {
    if (group_->connect(node).require(Command("ROLE")).items.at(0) == "master")
      channels.push_back(channelOfNode(node));
  }
  return channels;
}

Names LiveServers::runOutTimers() {
  Names remain;
  for (const Channel channel : lockPrimaries()) {
    Connection connection(adminEndpoint(channel));
    Names names;
    if (borrowed_) {
      names.assign(keys_.begin(), keys_.end());
    } else {
      for (const Reply& key : connection.require(Command("KEYS", "*")).items)
        names.push_back(key.text);
    }
    Names timed;
    for (const std::string& name : names) {
      const std::int64_t ttl = connection.require(Command("PTTL", name)).number();
      if (ttl >= 0) timed.push_back(name);
      if (ttl == -1) remain.push_back(name);
    }
    // One that cannot be removed would still have expired, so it is not among those that remain.
    for (const std::string& name : borrowed_ ? Names{} : timed)
      connection.require(Command("DEL", name));
    if (borrowed_) KeyRemover(*borrowed_).remove(timed);
  }
  return remain;
}

void LiveServers::clear() {
  if (borrowed_) {
    if (const std::string left = removeOwnKeys(); !left.empty())
      throw LabError(translated("the keys of a rehearsal could not be removed"));
    return;
  }
  pool_[ServerId::store].admin().require(Command("FLUSHALL"));
  for (const Channel channel : lockPrimaries())
    Connection(adminEndpoint(channel)).require(Command("FLUSHALL"));
}

std::string LiveServers::removeOwnKeys() {
  constexpr std::size_t mostNamed = 20;
  if (!borrowed_) return {};
  KeyRemover remover(*borrowed_);
  Names left = remover.remove({keys_.begin(), keys_.end()});
  keys_ = {left.begin(), left.end()};
  if (left.empty()) return {};
  if (const auto more = std::ssize(left) - static_cast<std::int64_t>(mostNamed); more > 1) {
    left.resize(mostNamed);
    left.push_back(translated("{} more that begin with {}", grouped(more), keyPrefix_));
  }
  return printable(translated("The lab could not remove these keys from your server ({}): {}",
                              remover.trouble(), listed(left)));
}

}  // namespace locklab
