#include "formats/event_json.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "base/language.hpp"
#include "catalog/catalog.hpp"
#include "formats/phrases.hpp"

namespace locklab {
namespace {

/// What an event of some kind carries.
enum class Carries : std::uint8_t {
  nothing,
  exchange,
  exchangeOrNothing,
  length,
  lengthOrNothing,
  lock,
  host,
  note,
  key,
  loss,
  probe,
  node,
  move,
  text
};

struct KindSpelling {
  EventKind kind;
  const char* name;
  Carries carries = Carries::nothing;
  bool needsWorker = true;
};

using Kind = EventKind;
constexpr std::array<KindSpelling, 41> kindSpellings{{
    {Kind::arrived, "arrived"},
    {Kind::began, "began", Carries::lock},
    {Kind::poised, "poised", Carries::exchangeOrNothing},
    {Kind::command, "command", Carries::exchange},
    {Kind::slept, "slept", Carries::length},
    {Kind::awaitsMutex, "awaits-mutex", Carries::host},
    {Kind::mutexLocked, "mutex-locked", Carries::host},
    {Kind::mutexUnlocked, "mutex-unlocked", Carries::host},
    {Kind::won, "won", Carries::lock},
    {Kind::entered, "entered", Carries::lock},
    {Kind::refused, "refused"},
    {Kind::left, "left", Carries::lock},
    {Kind::gaveUp, "gave-up"},
    {Kind::released, "released", Carries::lock},
    {Kind::finished, "finished"},
    {Kind::taskSlept, "task-slept", Carries::length},
    {Kind::taskEnded, "task-ended"},
    {Kind::lingers, "lingers"},
    {Kind::noted, "noted", Carries::note, false},
    {Kind::blocked, "blocked", Carries::lengthOrNothing},
    {Kind::unblocked, "unblocked", Carries::exchangeOrNothing},
    {Kind::received, "received", Carries::exchangeOrNothing},
    {Kind::logged, "logged", Carries::text},
    {Kind::signalled, "signalled", Carries::exchange},
    {Kind::ranLate, "ran-late", Carries::exchange},
    {Kind::stalled, "stalled", Carries::length},
    {Kind::resumed, "resumed"},
    {Kind::crashed, "crashed"},
    {Kind::failed, "failed"},
    {Kind::lockCreated, "lock-created", Carries::key},
    {Kind::lockOverwritten, "lock-overwritten", Carries::key},
    {Kind::keyChanged, "key-changed", Carries::key, false},
    {Kind::keyRemoved, "key-removed", Carries::key},
    {Kind::keyExpired, "key-expired", Carries::key, false},
    {Kind::keyLost, "key-lost", Carries::key, false},
    {Kind::holdTaken, "hold-taken", Carries::loss},
    {Kind::fault, "fault", Carries::move, false},
    {Kind::nodeSeen, "node-seen", Carries::node, false},
    {Kind::clockAdvanced, "clock-advanced", Carries::length, false},
    {Kind::probed, "probed", Carries::probe, false},
    {Kind::ended, "ended", Carries::nothing, false},
}};

// Each in the order of its enum.
constexpr std::array lossNames{"deleted", "overwritten", "shortened"};
constexpr std::array probeNames{"after-timers", "at-rest", "while-trying", "while-waiting"};
constexpr std::array pendingNames{"no", "blocked", "held-up"};
constexpr std::array phaseNames{"acquire", "work", "release", "idle", "renew"};
constexpr std::array serverNames{"lock", "store", "lock2", "lock3", "lock4", "lock5", "replica"};

template <class Enum, std::size_t Count>
Enum valueIn(const std::array<const char*, Count>& names, const Json& json, const char* key) {
  const auto& name = json.at(key).get_ref<const std::string&>();
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return static_cast<Enum>(found - names.begin());
  return static_cast<Enum>(choose(key, name, {names.begin(), names.end()}));
}

Json replyJson(const Reply& reply) {
  Json items = Json::array();
  switch (reply.kind) {
    case Reply::Kind::nil:
      return nullptr;
    case Reply::Kind::status:
      return {{"status", reply.text}};
    case Reply::Kind::error:
      return {{"error", reply.text}};
    case Reply::Kind::silence:
      return {{"silence", true}};
    case Reply::Kind::integer:
      return reply.number();
    case Reply::Kind::string:
      return reply.text;
    case Reply::Kind::array:
      for (const Reply& item : reply.items) items.push_back(replyJson(item));
  }
  return items;
}

Reply replyFromJson(const Json& json) {
  if (json.is_null()) return {};
  if (json.is_number_integer()) return Reply::ofNumber(json);
  if (json.is_string()) return {Reply::Kind::string, json};
  if (json.contains("silence")) return Reply::silence();
  if (json.contains("error")) return {Reply::Kind::error, json.at("error")};
  if (!json.is_array()) return {Reply::Kind::status, json.at("status")};
  Reply array{Reply::Kind::array};
  for (const Json& item : json) array.items.push_back(replyFromJson(item));
  return array;
}

std::int64_t boundedNumber(const Json& json, const char* key, std::int64_t most,
                           std::int64_t least = 0) {
  const auto found = json.find(key);
  if (found == json.end()) return 0;
  if (!found->is_number_integer() || *found < least || *found > most) {
    throw InputError(
        translated("{} must be a whole number from {} to {}", key, grouped(least), grouped(most)));
  }
  return *found;
}

const Fact* factNamed(const std::string& name) {
  for (const auto& workload : builtInWorkloads()) {
    const auto& facts = workload->family.facts;
    if (const auto found = std::ranges::find(facts, name, &Fact::name); found != facts.end())
      return *found;
  }
  throw InputError(translated("unknown fact '{}'", name));
}

WorkerId workerIn(const Json& json, const char* key) {
  const auto worker = workerNamed(json.at(key).get<std::string>());
  if (!worker || *worker > WorkerId::last)
    throw InputError(translated("{} must be a worker's name, such as A", key));
  return *worker;
}

/// Adds an event's payload to its object.
struct PayloadWriter {
  Json& json;

  void operator()(std::monostate /*none*/) const {}
  void operator()(const std::shared_ptr<const Exchange>& exchange) const {
    json["server"] = nameIn(serverNames, exchange->server);
    json["command"] = exchange->command.words();
    if (!exchange->label.empty()) json["label"] = exchange->label;
    json["reply"] = replyJson(exchange->reply);
    if (exchange->replyLost) json["reply_lost"] = true;
    if (exchange->pending != Exchange::Pending::no)
      json["pending"] = nameIn(pendingNames, exchange->pending);
    if (exchange->oneOfSeveral) json["one_of_several"] = true;
  }
  void operator()(Millis length) const { json["ms"] = length.count(); }
  void operator()(const LockName& lock) const {
    json["key"] = lock.text;
    if (lock.permits > 1) json["permits"] = lock.permits;
  }
  void operator()(const LogLine& line) const { json["text"] = line.text; }
  void operator()(Host host) const { json["host"] = host.number; }
  void operator()(const Note& note) const {
    json["fact"] = note.fact->name;
    json["id"] = note.id;
    json["amount"] = note.amount;
  }
  void operator()(const KeyState& key) const {
    json["key"] = key.name;
    if (!key.type.empty()) json["type"] = key.type;
    if (!key.items.empty()) json["value"] = key.items;
    if (key.ttl) json["ttl_ms"] = key.ttl->count();
  }
  void operator()(const KeyChange& change) const {
    json["server"] = nameIn(serverNames, change.server);
    (*this)(*change.key);
    if (const auto& members = change.members)
      json["members"] = {{"added", members->added},
                         {"rewritten", members->rewritten},
                         {"removed", members->removed}};
  }
  void operator()(const HoldLoss& loss) const {
    json["server"] = nameIn(serverNames, loss.server);
    json["key"] = loss.key;
    json["owner"] = nameOf(loss.owner);
    json["how"] = nameIn(lossNames, loss.how);
    if (loss.unlessItWins) json["unless_it_wins"] = true;
  }
  void operator()(const Probe& probe) const {
    json["when"] = nameIn(probeNames, probe.when);
    json["admitted"] = probe.admitted;
    if (probe.holder != WorkerId::nobody) json["owner"] = nameOf(probe.holder);
    if (probe.ofSemaphore) json["of_semaphore"] = true;
    if (probe.waiter != WorkerId::nobody) json["waiter"] = nameOf(probe.waiter);
  }
  void operator()(const Node& node) const {
    json["id"] = node.number;
    (*this)(*node.view);
  }
  void operator()(const Move& move) const { json["move"] = textOf(move); }
};

std::shared_ptr<const KeyState> keyFromJson(const Json& json) {
  KeyState key{json.at("key"), json.value("type", ""), json.value("value", Names{})};
  if (json.contains("ttl_ms")) key.ttl = Millis{boundedNumber(json, "ttl_ms", longestTtl.count())};
  return std::make_shared<KeyState>(std::move(key));
}

KeyChange keyChangeFromJson(const Json& json) {
  KeyChange change{valueIn<ServerId>(serverNames, json, "server"), keyFromJson(json)};
  if (const auto members = json.find("members"); members != json.end()) {
    change.members = std::make_shared<MemberChanges>(
        MemberChanges{members->at("added").get<Names>(), members->at("rewritten").get<Names>(),
                      members->at("removed").get<Names>()});
  }
  return change;
}

std::shared_ptr<const Exchange> exchangeFromJson(const Json& json) {
  const Names words = json.at("command");
  if (words.empty()) throw InputError(translated("command is empty"));
  return std::make_shared<Exchange>(
      Exchange{valueIn<ServerId>(serverNames, json, "server"), Command::fromWords(words),
               json.value("label", ""), replyFromJson(json.at("reply")),
               json.value("one_of_several", false), json.value("reply_lost", false),
               json.contains("pending") ? valueIn<Exchange::Pending>(pendingNames, json, "pending")
                                        : Exchange::Pending::no});
}

Payload payloadFromJson(Carries carries, const Json& json) {
  constexpr std::int64_t largest = 2 * longestTtl.count();
  const auto id = [&] { return static_cast<int>(boundedNumber(json, "id", 1'000'000'000)); };
  const auto anyWorker = [&](const char* key) {
    return json.contains(key) ? workerIn(json, key) : WorkerId::nobody;
  };
  switch (carries) {
    case Carries::nothing:
      break;
    case Carries::exchangeOrNothing:
      return json.contains("command") ? payloadFromJson(Carries::exchange, json) : Payload();
    case Carries::lengthOrNothing:
      return json.contains("ms") ? payloadFromJson(Carries::length, json) : Payload();
    case Carries::exchange:
      return exchangeFromJson(json);
    case Carries::length:
      return Millis{boundedNumber(json, "ms", largest)};
    case Carries::lock:
      return LockName{json.value("key", ""),
                      std::max(1, static_cast<int>(boundedNumber(json, "permits", INT32_MAX)))};
    case Carries::text:
      return LogLine{json.at("text")};
    case Carries::host:
      return Host{static_cast<int>(boundedNumber(json, "host", indexOf(WorkerId::last)))};
    case Carries::note:
      return Note{factNamed(json.at("fact")), id(),
                  boundedNumber(json, "amount", largest, -largest)};
    case Carries::key:
      return keyChangeFromJson(json);
    case Carries::loss:
      return HoldLoss{workerIn(json, "owner"), valueIn<HoldLoss::How>(lossNames, json, "how"),
                      json.value("unless_it_wins", false),
                      valueIn<ServerId>(serverNames, json, "server"), json.at("key")};
    case Carries::probe:
      return Probe{valueIn<Probe::When>(probeNames, json, "when"), json.at("admitted"),
                   anyWorker("owner"), anyWorker("waiter"), json.value("of_semaphore", false)};
    case Carries::node:
      return Node{id(), keyFromJson(json)};
    case Carries::move:
      return parseDirective(json.at("move").get<std::string>()).move;
  }
  return {};
}

KindSpelling spellingNamed(const std::string& name) {
  const auto* found = std::ranges::find(kindSpellings, name, &KindSpelling::name);
  if (found != kindSpellings.end()) return *found;
  Names names;
  for (const KindSpelling& spelling : kindSpellings) names.emplace_back(spelling.name);
  return kindSpellings.at(choose("kind", name, names));
}

}  // namespace

const char* nameOf(EventKind kind) {
  return std::ranges::find(kindSpellings, kind, &KindSpelling::kind)->name;
}

const char* nameOf(Phase phase) {
  return nameIn(phaseNames, phase);
}

const char* traceNameOf(ServerId server) {
  return nameIn(serverNames, server);
}

std::optional<KeyState> keyIn(const Event& event) {
  if (const auto* lock = event.find<LockName>()) return KeyState{lock->text};
  if (const auto* loss = event.find<HoldLoss>()) return KeyState{loss->key};
  if (const auto* node = event.find<Node>()) return *node->view;
  return event.isAboutKey() ? std::optional(event.key()) : std::nullopt;
}

Json eventJson(const Event& event) {
  Json json{{"kind", nameOf(event.kind)}, {"at_ns", event.at.count()}};
  if (event.step > 0) json["step"] = event.step;
  if (event.worker != WorkerId::nobody && event.kind != EventKind::fault) {
    json["worker"] = nameOf(event.worker);
    json["phase"] = nameOf(event.phase);
    if (event.task != TaskId::main) json["task"] = indexOf(event.task);
  }
  std::visit(PayloadWriter{json}, event.payload);
  return json;
}

Event eventFromJson(const Json& json) {
  constexpr std::array keys{
      "kind",        "at_ns",          "step", "worker",   "phase",   "task",    "ms",      "host",
      "amount",      "fact",           "id",   "move",     "server",  "command", "label",   "reply",
      "reply_lost",  "one_of_several", "key",  "type",     "value",   "ttl_ms",  "members", "owner",
      "how",         "unless_it_wins", "when", "admitted", "pending", "permits", "waiter",  "text",
      "of_semaphore"};
  for (const auto& [key, value] : json.items()) {
    if (std::ranges::find(keys, key) == keys.end())
      throw InputError(unknownName("key", key, {keys.begin(), keys.end()}));
  }
  const KindSpelling spelling = spellingNamed(json.at("kind"));
  Event event{spelling.kind, payloadFromJson(spelling.carries, json)};
  event.step = static_cast<int>(boundedNumber(json, "step", 1'000'000'000));
  event.at = Instant{boundedNumber(json, "at_ns", Instant::max().count() / 2)};
  if (const Move* fault = event.find<Move>()) {
    if (!fault->isServerFault())
      throw InputError(translated("move must be a fault of the servers"));
    event.worker = fault->worker;
  } else if (spelling.needsWorker || json.contains("worker")) {
    event.worker = workerIn(json, "worker");
    event.phase = valueIn<Phase>(phaseNames, json, "phase");
    event.task = taskAt(boundedNumber(json, "task", UINT8_MAX));
  }
  return event;
}

std::string jsonText(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace locklab
