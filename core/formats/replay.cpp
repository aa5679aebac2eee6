#include "formats/replay.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "formats/event_json.hpp"
#include "judge/evidence.hpp"
#include "step/objections.hpp"
#include "step/session.hpp"
#include "story/wording.hpp"

#include "base/errors.hpp"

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
    return event == nullptr ? "nothing"
                            : fmt::format("{}: {}", nameOf(event->worker), describe(*event));
  };
  return fmt::format(
      R"(the replay parts from the trace at {}: the trace has "{}", and now it is "{}")",
      momentOf(now != nullptr ? *now : *recorded), shown(recorded), shown(now));
}

Replay replayMoves(Lab& lab, const Trace& trace) {
  Session session(lab, trace.settings);
  auto recorded = trace.events.begin();
  const auto nextRecorded = [&]() -> const Event* {
    while (recorded != trace.events.end() && !recorded->isAction()) ++recorded;
    return recorded == trace.events.end() ? nullptr : &*recorded++;
  };
  const auto findParting = [&]() -> std::string {
    const Run& run = session.run();
    for (const Move& move : trace.moves) {
      if (const std::string objection = objectionTo(move, run.scene); !objection.empty()) {
        return fmt::format("the replay parts from the trace at step {}: cannot {}: {}",
                           run.moves.size() + 1, textOf(move), objection);
      }
      std::size_t index = run.events.size();
      for (session.play(move); index < run.events.size(); ++index) {
        if (!run.events[index].isAction()) continue;
        const Event* then = nextRecorded();
        if (then == nullptr || !sameAction(*then, run.events[index])) {
          return partingAt(then, &run.events[index]);
        }
      }
    }
    const Event* leftOver = nextRecorded();
    return leftOver == nullptr ? "" : partingAt(leftOver, nullptr);
  };
  std::string parting = findParting();
  return {std::move(session).takeRun(), std::move(parting)};
}

Replay replayCommands(Lab& lab, const Trace& trace) {
  if (trace.settings.workload->dependsOnTime(trace.settings)) {
    throw LabError(
        fmt::format("the replies in a Live run of {} depend on when each command arrived, so it "
                    "cannot be sent again; the window opens it as it was recorded",
                    trace.settings.workload->name()));
  }
  const auto isOfServers = [](const Event& event) {
    return event.kind == EventKind::fault ||
           (event.exchange() != nullptr && event.exchange()->replyLost);
  };
  if (layoutOf(trace.settings).isManaged() || std::ranges::any_of(trace.events, isOfServers)) {
    throw LabError(
        "a Live run with Sentinel, a Cluster or a fault of the servers cannot be sent again; the "
        "window opens it as it was recorded");
  }
  const Session withItsData(lab, trace.settings);
  Replay result{Run(trace.settings, Mode::live)};
  Millis now{};
  for (const Event& event : trace.events) {
    if (event.kind == EventKind::keyExpired) {
      Connection& admin = lab.server(event.keyServer()).admin();
      now += Millis{
          std::max<std::int64_t>(-1, admin.require(Command("PTTL", event.key().name)).number()) +
          1};
      lab.setTime(now);
    } else if (event.kind == EventKind::command) {
      Exchange exchange = *event.exchange();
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

Replay replay(Lab& lab, const Trace& trace) {
  Replay result = trace.mode == Mode::step ? replayMoves(lab, trace) : replayCommands(lab, trace);
  if (!result.parting.empty()) result.run.caveats.failure = result.parting;
  return result;
}

}  // namespace locklab
