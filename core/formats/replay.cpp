#include "formats/replay.hpp"

#include <nlohmann/json.hpp>

#include "formats/event_json.hpp"
#include "judge/evidence.hpp"
#include "step/objections.hpp"
#include "step/session.hpp"
#include "story/wording.hpp"

#include "base/errors.hpp"
#include "base/language.hpp"

namespace locklab {
namespace {

/// Compared as a trace would store them, since it cannot hold bytes that are not UTF-8.
bool sameAction(const Event& recorded, const Event& now) {
  if (recorded.kind != now.kind || recorded.worker != now.worker) return false;
  if (now.exchange() == nullptr || *recorded.exchange() == *now.exchange()) return true;
  const auto stored = [](const Event& event) {
    Json json = eventJson(event);
    // Spacing within a script may change from one release to the next.
    if (event.exchange()->command.is("EVAL")) json["command"][1] = nullptr;
    return jsonText(json["command"]) + jsonText(json["reply"]);
  };
  return stored(recorded) == stored(now);
}

std::string partingAt(const Event* recorded, const Event* now) {
  const auto shown = [](const Event* event) {
    return event == nullptr ? translatedIn("no event", "nothing")
                            : translated("{}: {}", nameOf(event->worker), describe(*event));
  };
  return translated(
      R"(the replay first differs from the trace at {}: the trace has "{}", and now it is "{}")",
      momentOf(now != nullptr ? *now : *recorded), shown(recorded), shown(now));
}

/// Plays the trace's moves, and says where the run first differs from it.
std::string findParting(Session& session, const Trace& trace) {
  auto recorded = trace.events.begin();
  const auto nextRecorded = [&]() -> const Event* {
    while (recorded != trace.events.end() && !recorded->isAction()) ++recorded;
    return recorded == trace.events.end() ? nullptr : &*recorded++;
  };
  const Run& run = session.run();
  for (const Move& move : trace.moves) {
    if (const std::string objection = objectionTo(move, run.scene); !objection.empty()) {
      return translated("the replay first differs from the trace at step {}: cannot {}: {}",
                        run.moves.size() + 1, textOf(move), objection);
    }
    std::size_t index = run.events.size();
    for (session.play(move); index < run.events.size(); ++index) {
      if (!run.events[index].isAction()) continue;
      const Event* then = nextRecorded();
      if (then == nullptr || !sameAction(*then, run.events[index]))
        return partingAt(then, &run.events[index]);
    }
  }
  const Event* leftOver = nextRecorded();
  // The move that cut the run short is not among its moves.
  const bool endedIt = leftOver != nullptr && !trace.caveats.failure.empty() &&
                       leftOver->step > std::ssize(trace.moves);
  return leftOver == nullptr || endedIt ? "" : partingAt(leftOver, nullptr);
}

Replay replayMoves(Lab& lab, const Trace& trace) {
  Session session(lab, trace.settings);
  std::string parting = findParting(session, trace);
  Replay result{std::move(session).takeRun(), std::move(parting)};
  result.run.caveats.failure = trace.caveats.failure;
  return result;
}

std::string whyNotReplayable(const Settings& settings, Mode mode, const EventLog& events,
                             const Caveats& caveats) {
  const bool locks = settings.workload->version.usesLock;
  if (locks && settings.lock->beyondCheck.ends_with("not deterministic"))
    return translation(settings.lock->beyondCheck);
  if (mode == Mode::step) return {};
  if (settings.workload->dependsOnTime(settings)) {
    return translated("the replies in a Live run of {} depend on when each command arrived",
                      settings.workload->name());
  }
  const auto isOfServers = [](const Event& event) {
    const Exchange* sent = event.exchange();
    return event.kind == EventKind::fault ||
           (sent != nullptr && (sent->replyLost || event.kind == EventKind::ranLate ||
                                sent->reply.kind == Reply::Kind::silence ||
                                (sent->command.is("WAIT") && sent->reply == "0")));
  };
  if (locks && settings.lock->traits.waitsForSignal)
    return translated("it is a Live run of a lock that waits for signals");
  if (layoutOf(settings).isManaged() || std::ranges::any_of(events, isOfServers))
    return translated("it is a Live run with Sentinel, a Cluster or a fault of the servers");
  return caveats.whyNotReplayable;
}

// The clock stands still, so that no key expires but those that did.
Replay replayCommands(Lab& lab, const Trace& trace) {
  if (const std::string why =
          whyNotReplayable(trace.settings, trace.mode, trace.events, trace.caveats);
      !why.empty()) {
    throw LabError(translated(
        "this trace cannot be sent again: {}; the window opens it as it was recorded", why));
  }
  const Session withItsData(lab, trace.settings);
  Replay result{Run(trace.settings, Mode::live)};
  for (const Event& event : trace.events) {
    if (event.kind == EventKind::keyExpired) {
      if (std::ranges::count(lab.conditions().layout.servers(), event.keyServer()) > 0)
        lab.server(event.keyServer()).admin().require(Command("DEL", event.key().name));
    } else if (event.kind == EventKind::command) {
      Exchange exchange = *event.exchange();
      if (std::ranges::count(lab.conditions().layout.servers(), exchange.server) == 0)
        throw LabError(translated("the trace names a server that its run does not have"));
      exchange.reply = lab.ask(event.worker, exchange);
      Event again = event;
      again.payload = std::make_shared<const Exchange>(std::move(exchange));
      if (!sameAction(event, again)) return {std::move(result.run), partingAt(&event, &again)};
    }
    result.run.append(event);
  }
  result.run.caveats = trace.caveats;
  return result;
}

}  // namespace

std::string whyNotReplayable(const Run& run) {
  return whyNotReplayable(run.settings, run.mode, run.events, run.caveats);
}

Replay replay(Lab& lab, const Trace& trace) {
  Replay result = trace.mode == Mode::step ? replayMoves(lab, trace) : replayCommands(lab, trace);
  if (!result.parting.empty()) result.run.caveats.failure = result.parting;
  return result;
}

}  // namespace locklab
