#pragma once

#include <QCoreApplication>

#include "common/widgets.hpp"
#include "common/workspace.hpp"
#include "story/moment.hpp"

namespace locklab::ui {

/// What the banner says of a moment. The author's words are used only while the run is the one
/// that they wrote of; everything else is made from the events.
struct Commentary {
  Q_DECLARE_TR_FUNCTIONS(Commentary)

 public:
  /// The lesson's question, what it says of the move just made, or its conclusion; or nothing.
  static std::string authorsWords(const Moment& moment, const Scenario& scenario, bool onScript);
  /// `words` are the author's for this moment.
  static Commentary of(const Moment& moment, const Scenario& scenario, bool onScript,
                       const Workspace& workspace, const std::string& words);
  /// The verdict on a run that is over. A cure that works is not red for what it does not cure.
  static Commentary verdictOn(const Run& run, InvariantSet cured);

  Tone tone = Tone::plain;
  QString headline;
  QString body;
};

}  // namespace locklab::ui
