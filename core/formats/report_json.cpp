#include "formats/report_json.hpp"

#include <nlohmann/json.hpp>

#include "formats/setting_table.hpp"

#include "catalog/catalog.hpp"
#include "story/totals.hpp"

namespace locklab {
namespace {

Json verdictJson(const Statuses& statuses) {
  Json json{{"verdict", nameOf(verdictOf(statuses))}};
  for (const Invariant& rule : invariants()) {
    if (statuses.at(indexOf(rule.id)) == Status::unjudged) continue;
    json["invariants"][std::string(rule.name)] = nameOf(statuses.at(indexOf(rule.id)));
  }
  return json;
}

Json violationJson(const Run& run, const Violation& violation) {
  const Explanation explanation = explain(run.events, violation);
  Json json{{"invariant", invariant(violation.invariant).name},
            {"sentence", explanation.sentence},
            {"workers", Json::array()}};
  for (const WorkerId worker : {run.events[violation.event].worker, violation.breach.other}) {
    if (worker != WorkerId::nobody) json["workers"].push_back(nameOf(worker));
  }
  for (const std::size_t index : explanation.events) {
    if (run.mode == Mode::step) json["steps"].push_back(run.events[index].step);
    json["at_ms"].push_back(fractionalMillis(run.events[index].at));
  }
  return json;
}

Json movesJson(const Run& run) {
  Json moves = Json::array();
  for (const PlayedMove& played : run.moves) moves.push_back(textOf(played.move));
  return moves;
}

}  // namespace

Json runJson(const Run& run) {
  constexpr int mostOfEach = 20;

  Json json = verdictJson(run.statuses());
  const Workload& workload = *run.settings.workload;
  if (workload.family.countsUp) {
    const Reading reading = workload.read(run.settings, run.scene.factCounts);
    json["counter"] = {{"actual", reading.value}, {"acknowledged", reading.bound}};
  }
  for (const Measure& measure : workload.measure(run.settings, run.scene.factCounts)) {
    const bool whole = measure.value == std::floor(measure.value);
    json["measures"][measure.name] =
        whole ? Json(std::llround(measure.value)) : Json(measure.value);
  }
  for (Measure total : commonMeasures(run.scene.totals)) {
    std::ranges::replace(total.name, '-', '_');
    json["totals"][total.name] = std::llround(total.value);
  }
  json["mode"] = nameOf(run.mode);
  json["workload"] = workload.name();
  json["lock"] = run.settings.lock->name;
  json["settings"] = settingsJson(run.settings);
  json["duration_ms"] = fractionalMillis(run.scene.now);
  json["violation_count"] = run.violations.size();
  json["violations"] = Json::array();
  for (std::array<int, mostInvariants> shown{}; const Violation& violation : run.violations) {
    if (shown.at(indexOf(violation.invariant))++ < mostOfEach) {
      json["violations"].push_back(violationJson(run, violation));
    }
  }
  json["notes"] = run.notes();
  if (run.mode == Mode::step) json["moves"] = movesJson(run);
  return json;
}

Json checkJson(const CheckResult& result) {
  Json json = verdictJson(result.statuses);
  json["states"] = result.states;
  if (result.samples > 0) json["samples"] = result.samples;
  json["questions"] = result.questions;
  json["seconds"] = fractionalMillis(result.elapsed) / 1000;
  json["workload"] = result.settings.workload->name();
  json["lock"] = result.settings.lock->name;
  json["bounds"] = {{"workers", result.settings.workers},
                    {"rounds", result.settings.rounds},
                    {"stalls", result.budget.stalls},
                    {"crashes", result.budget.crashes},
                    {"errors", result.budget.errors},
                    {"restarts", result.budget.restarts},
                    {"evictions", result.budget.evictions},
                    {"clock_jumps", result.budget.clockJumps},
                    {"lost_replies", result.budget.lostReplies},
                    {"failovers", result.budget.failovers},
                    {"text", result.bounds()}};
  if (result.budget.lateRequests > 0) json["bounds"]["late_requests"] = result.budget.lateRequests;
  json["counterexamples"] = Json::object();
  for (const Invariant& rule : invariants()) {
    if (const Run* run = result.counterexamples.at(indexOf(rule.id)).get()) {
      Json found = violationJson(*run, *run->firstViolationOf(rule.id));
      found["moves"] = movesJson(*run);
      json["counterexamples"][std::string(rule.name)] = std::move(found);
    }
  }
  json["notes"] = result.notes;
  return json;
}

Json matrixRowJson(std::span<const MatrixRow> halves) {
  const MatrixRow& first = halves.front();
  Json json{{"lock", first.lock->name},
            {"workers", first.workers},
            {"served", first.served ? Json(*first.served) : Json()}};
  for (const MatrixRow& row : halves) {
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      json["cells"][std::string(matrixColumns(row.failing)[column].name)] =
          checkJson(row.cells[column]);
    }
  }
  return json;
}

Json failureJson(const std::string& why) {
  Json json = verdictJson(allUnknown(defaultSettings()));
  json["error"] = why;
  return json;
}

}  // namespace locklab
