#pragma once

#include "drawing/gauge_plot.hpp"
#include "step/scenario.hpp"
#include "story/listing.hpp"

// Parts that several kinds of handout share, as HTML.
namespace locklab::section {

/// A sign, a name, and how it first broke.
std::string statuses(const Statuses& all, const std::function<const Run*(InvariantId)>& brokenIn);
std::string verdict(const Run& run);
/// The workload's picture of its data, under its caption. Nothing where it draws none.
std::string picture(const Picture& drawn, const TimelineData& data, drawing::PlotEnd end = {});
/// A table with a row for each step.
std::string narration(const Run& run, const Scenario& scenario);
/// The commands that events [first, end) sent, with their replies.
std::string commands(const Run& run, std::size_t first, std::size_t end);

/// Workers that run the same code.
struct SharedCode {
  Listing listing;
  std::vector<WorkerId> workers;
};
/// Of the first few workers.
std::vector<SharedCode> sharedCode(const Settings& settings, int mostWorkers);
/// Says whose code it is, unless all run the same.
std::string codeHeading(const SharedCode& code, std::size_t kindsOfCode);
std::string code(const Settings& settings);

}  // namespace locklab::section
