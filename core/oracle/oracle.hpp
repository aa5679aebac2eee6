#pragma once

#include <absl/container/flat_hash_map.h>

#include "lab/lab.hpp"
#include "oracle/server_state.hpp"
#include "oracle/stand_ins.hpp"
#include "redis/command_traits.hpp"

namespace locklab {

/// A command to a server in a given state, or else time passing there, or its memory running short.
struct Question {
  ServerState state;
  Millis now{};
  WorkerId worker = WorkerId::nobody;
  Command command;
  Millis elapsed{};
  bool shortOfMemory = false;  ///< In place of a command.
  bool replicaCut = false;
};

struct Answer {
  Reply reply;
  ServerState after;
  TimeUse timeUse = TimeUse::none;  ///< By the commands that ran, those inside a script too.
  std::vector<Message> messages;    ///< What the state's subscribers were sent.
};

/// The settings for servers that only answer questions: they never restart or fail over.
Settings settingsForAsking(Settings settings);

/// Asks a real server what would happen in a given state. Each distinct question is asked once.
/// It works in a database that no worker uses, so a run on the same lab is not disturbed.
class Oracle {
 public:
  enum class Role : std::uint8_t {
    /// It has the lab to itself, and learns from MONITOR which commands a script ran.
    owner,
    /// A run is going on, so it keeps to the store's server and does not watch it.
    guest,
  };

  /// The lab must have been reset for these settings, and not be reset for others afterwards.
  Oracle(Lab& lab, const Settings& settings, Role role);

  /// The answer lives as long as this does, or until `forget`. Throws LabError.
  const Answer& answer(const Question& question);
  /// The same for a question with no state of its own: it is about `state`, and changes that.
  const Answer& run(ServerState& state, Question question);
  /// Asks, whether or not it has before.
  Answer askServer(const Question& question);
  /// Runs these in order, on these keys, and gives the keys afterwards.
  Keyspace keysAfter(const Keyspace& keys, Millis now, const std::vector<Command>& commands);
  /// Drops all answers but those to WAIT, which a guest could not get again after a fault.
  void forget();

  std::size_t questionsAsked() const { return answers_.size(); }
  std::size_t bytes() const { return bytes_; }

 private:
  Connection& connection();
  Answer answerWait(const Question& question);
  Answer answerSubscription(const Question& question);
  std::vector<Command> restoration(const Question& question);
  std::vector<Reply> runAsWorker(std::vector<Command> before, const std::vector<Command>& commands);
  TimeUse readFeed();

  Lab* lab_;
  Role role_;
  ServerId host_;
  bool tracksScripts_;
  std::string marker_ = randomHex(8);
  std::unique_ptr<Connection> connection_;
  std::unique_ptr<Connection> feed_;
  std::deque<Connection> watchers_;
  Command keyspaceQuery_ = keyspaceQuery();
  StandIns subscribers_;
  Keyspace onServer_;
  absl::flat_hash_map<std::string, std::unique_ptr<Answer>> answers_;
  std::size_t bytes_ = 0;
};

}  // namespace locklab
