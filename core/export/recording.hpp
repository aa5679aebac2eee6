#pragma once

#include "step/scenario.hpp"

namespace locklab {

/// A lesson and one real run of it.
struct Recording {
  std::string title() const;
  /// What the reader is asked before the run; empty if the lesson asks nothing.
  std::string question() const;
  /// What the reader is told after it, in paragraphs.
  Names answer() const;

  std::shared_ptr<const Run> run;
  Scenario lesson;
  /// Of a challenge: whether it can be won, where the checker was asked.
  std::string checkerSays;
};

}  // namespace locklab
