#include "oracle/oracle.hpp"

#include <algorithm>

#include "base/language.hpp"
#include "code/worker.hpp"
#include "redis/monitor_line.hpp"

namespace locklab {
namespace {

constexpr int ownDatabase = 1;
constexpr WorkerId waitingConnection = WorkerId::nobody;

bool isWait(const Question& question) {
  return question.command.is("WAIT") && !question.state.queuesFor(question.worker);
}

/// All of it but the time of day.
std::string keyOf(const Question& question) {
  if (isWait(question)) return (question.replicaCut ? "WC" : "W") + question.command.wire();
  std::string key = std::to_string(question.elapsed.count()) + (question.shortOfMemory ? 'M' : ' ');
  question.state.appendFingerprint(key);
  key += question.command.wire();
  // Who asks matters only to a transaction or a subscription.
  if (!question.state.transactions.empty() || question.command.is("WATCH") ||
      question.command.is("MULTI") || changesSubscription(question.command)) {
    key += nameOf(question.worker);
  }
  return key;
}

/// The commands that put a connection where the asking worker's is, and then the question's own.
std::vector<Command> commandsFor(const Question& question) {
  std::vector<Command> commands;
  const auto& open = question.state.transactions;
  if (const auto own = std::ranges::find(open, question.worker, &Transaction::worker);
      own != open.end()) {
    const std::string spoiler = "locklab:spoiler";
    if (own->dirty)
      commands = {Command("WATCH", spoiler), Command("SET", spoiler, 1), Command("DEL", spoiler)};
    commands.insert(commands.end(), own->commands.begin(), own->commands.end());
  }
  commands.push_back(question.command);
  return commands;
}

/// The script that a command puts into the server's cache, if any.
std::string_view scriptIn(const Command& command) {
  const auto words = command.words();
  if (command.is("EVAL") && words.size() > 1) return words[1];
  return command.is("SCRIPT") && words.size() == 3 ? words[2] : std::string_view{};
}

/// Loads the script of an EVAL, and gives the EVALSHA that does the same.
Command byDigest(Connection& connection, const Command& eval) {
  const auto words = eval.words();
  Names cached{"EVALSHA", connection.require(Command("SCRIPT", "LOAD", words.at(1))).text};
  cached.insert(cached.end(), words.begin() + 2, words.end());
  return Command::fromWords(cached);
}

}  // namespace

Settings settingsForAsking(Settings settings) {
  settings.persistence = Persistence::none;
  settings.topology = Topology::single;
  return settings;
}

Oracle::Oracle(Lab& lab, const Settings& settings, Role role)
    : lab_(&lab),
      role_(role),
      host_(role == Role::owner ? ServerId::lock : ServerId::store),
      tracksScripts_(settings.lock->traits.usesScriptCache) {}

Connection& Oracle::connection() {
  if (connection_) return *connection_;
  Endpoint endpoint = lab_->server(host_).adminEndpoint();
  endpoint.database = ownDatabase;
  connection_ = std::make_unique<Connection>(endpoint);
  onServer_ = readKeyspace(*connection_);
  // MONITOR would spell out the whole script for every question. A lock that relies on the script
  // cache must find it as it left it.
  if (role_ == Role::owner && !tracksScripts_)
    keyspaceQuery_ = byDigest(*connection_, keyspaceQuery_);
  if (role_ == Role::owner)
    (feed_ = std::make_unique<Connection>(endpoint))->require(Command("MONITOR"));
  return *connection_;
}

const Answer& Oracle::answer(const Question& question) {
  std::string key = keyOf(question);
  if (const auto known = answers_.find(key); known != answers_.end()) return *known->second;
  std::string timedKey = key + "@" + std::to_string(question.now.count());
  if (const auto known = answers_.find(timedKey); known != answers_.end()) return *known->second;

  auto fresh = std::make_unique<Answer>(askServer(question));
  bytes_ += key.size() + bytesOf(fresh->after.keys) + 512;
  const bool timed = fresh->timeUse == TimeUse::clock;
  return *(answers_[std::move(timed ? timedKey : key)] = std::move(fresh));
}

const Answer& Oracle::run(ServerState& state, Question question) {
  question.state = std::move(state);
  const Answer& result = answer(question);
  state = isWait(question) ? question.state : result.after;
  return result;
}

void Oracle::forget() {
  absl::erase_if(answers_, [](const auto& entry) { return !entry.first.starts_with('W'); });
  bytes_ = 0;
}

// WAIT looks at no key, but it needs the server that has the replica.
Answer Oracle::answerWait(const Question& question) {
  const Conditions& conditions = lab_->conditions();
  if (role_ == Role::owner && conditions.layout.topology == Topology::replica &&
      question.replicaCut != conditions.replicaCut) {
    lab_->applyFault({question.replicaCut ? MoveKind::cutReplica : MoveKind::mendReplica});
  }
  return {lab_->ask(waitingConnection, {ServerId::lock, question.command})};
}

Answer Oracle::answerSubscription(const Question& question) {
  const Endpoint& endpoint = lab_->server(host_).workerEndpoint();
  subscribers_.subscribe(endpoint, question.state.subscriptions);
  Answer result{subscribers_.of(endpoint, question.worker).ask(question.command), question.state};
  result.after.track(question.worker, question.command, result.reply);
  subscribers_.finish(result.after.subscriptions);
  return result;
}

Answer Oracle::askServer(const Question& question) {
  if (isWait(question)) return answerWait(question);
  if (changesSubscription(question.command)) return answerSubscription(question);
  Answer result{{}, question.state};
  std::vector<Transaction>& open = result.after.transactions;
  std::vector<Command> first = restoration(question);
  const bool sends = !question.command.wire().empty();
  if (!open.empty() || !sends) connection().requireAll(std::exchange(first, {}));

  // Redis tells whether a WATCH has been broken only by ending it, so stand-ins do the watching.
  for (std::size_t index = 0; index < open.size(); ++index) {
    if (index == watchers_.size())
      watchers_.emplace_back(lab_->server(host_).adminEndpoint())
          .require(Command("SELECT", ownDatabase));
    const auto& commands = open[index].commands;
    watchers_[index].requireAll(
        {commands.begin(),
         std::ranges::find_if_not(commands, [](const Command& each) { return each.is("WATCH"); })});
  }
  if (sends) {
    subscribers_.subscribe(lab_->server(host_).workerEndpoint(), question.state.subscriptions);
    result.reply = std::move(runAsWorker(std::move(first), commandsFor(question)).back());
    result.messages = subscribers_.finish(question.state.subscriptions);
    result.timeUse = feed_ ? readFeed() : TimeUse::clock;
  } else {
    if (question.shortOfMemory) lab_->applyFault({MoveKind::fill});
    lab_->setClockOf(host_, question.now + question.elapsed);
    onServer_ = keyspaceFrom(connection().require(keyspaceQuery_));
  }
  result.after.keys = onServer_;
  for (std::size_t index = 0; index < open.size(); ++index) {
    const std::array ending{Command("MULTI"), Command("EXEC")};
    if (watchers_[index].requireAll(ending).back().isNil()) open[index].dirty = true;
  }
  lab_->setTime(lab_->now());

  Names& scripts = result.after.scripts;
  if (const std::string_view script = tracksScripts_ ? scriptIn(question.command) : "";
      !script.empty() && !result.reply.isError() && std::ranges::count(scripts, script) == 0)
    scripts.emplace_back(script);
  result.after.track(question.worker, question.command, result.reply);
  return result;
}

Keyspace Oracle::keysAfter(const Keyspace& keys, Millis now, const std::vector<Command>& commands) {
  runAsWorker(restoration({{keys}, now}), commands);
  if (feed_) readFeed();
  lab_->setTime(lab_->now());
  return onServer_;
}

/// Sets the clock, and returns what is still to be sent before the server is in that state.
std::vector<Command> Oracle::restoration(const Question& question) {
  Connection& admin = connection();
  // PEXPIRE 0 deletes a key, so one in its last millisecond is made a millisecond earlier.
  const Millis early{std::ranges::count(question.state.keys, Millis{}, &KeyState::ttl) > 0 ? 1 : 0};
  std::vector<Command> commands;
  for (const KeyState& key : onServer_) commands.emplace_back("DEL", key.name);
  appendRestoration(question.state.keys, early, commands);
  if (tracksScripts_) commands.emplace_back("SCRIPT", "FLUSH");
  for (const std::string& script : question.state.scripts)
    commands.emplace_back("SCRIPT", "LOAD", script);
  if (early > Millis{}) {
    lab_->setClockOf(host_, question.now - early);
    admin.requireAll(std::exchange(commands, {}));
  }
  lab_->setClockOf(host_, question.now);
  return commands;
}

/// One round trip: the connection is the administrator's, then a worker's, and then reads the keys.
std::vector<Reply> Oracle::runAsWorker(std::vector<Command> before,
                                       const std::vector<Command>& commands) {
  const Server& server = lab_->server(host_);
  std::vector<Command> all = std::move(before);
  if (feed_) all.emplace_back("ECHO", marker_);
  all.emplace_back("AUTH", server.workerEndpoint().user, server.workerEndpoint().password);
  const auto first = std::ssize(all);
  all.insert(all.end(), commands.begin(), commands.end());
  if (std::ranges::any_of(commands,
                          [](const Command& each) { return each.is("WATCH") || each.is("MULTI"); }))
    all.insert(all.end(), {Command("DISCARD"), Command("UNWATCH")});
  all.emplace_back("AUTH", "default", server.adminEndpoint().password);
  if (feed_) all.emplace_back("ECHO", marker_);
  all.push_back(keyspaceQuery_);

  std::vector<Reply> replies = connection().askAll(all);
  const auto refused =
      std::find_if(replies.begin(), replies.begin() + first, std::mem_fn(&Reply::isError));
  if (const Reply& error = refused - replies.begin() < first ? *refused : replies.back();
      error.isError())
    throw LabError(
        translated("the lab's server cannot hold this state: {}", printable(error.text)));
  onServer_ = keyspaceFrom(std::move(replies.back()));
  return {std::move_iterator(replies.begin() + first),
          std::move_iterator(replies.begin() + first + std::ssize(commands))};
}

/// Of the commands between the two markers.
TimeUse Oracle::readFeed() {
  TimeUse use = TimeUse::none;
  std::string refusal;
  for (int markers = 0; markers < 2;) {
    const Reply text = feed_->receive();
    const auto line = parseMonitorLine(text.text);
    if (line && line->verb == "ECHO" && line->command.find(marker_) != std::string_view::npos)
      ++markers;
    if (!line || markers != 1 || isAmong(line->verb, {"ECHO", "AUTH", "EVAL"})) continue;
    use = std::max(use, timeUseOf(splitCommandLine(std::string(line->command))));
    if (const std::string why = whyBeyondCheck(line->verb); !why.empty()) refusal = why;
  }
  if (!refusal.empty())
    throw LabError(translated("this lock cannot be checked: {}", translation(refusal)));
  return use;
}

}  // namespace locklab
