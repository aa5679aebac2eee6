#pragma once

#include "check/challenge.hpp"
#include "common/banner.hpp"
#include "common/jobs.hpp"
#include "step_page/commentary.hpp"

namespace locklab::ui {

/// Runs a challenge: its goal and budget, par, hints, and the claim that it cannot be won.
class ChallengeJudge : public QObject {
  Q_OBJECT

 public:
  explicit ChallengeJudge(const ServerProgram& program);

  /// Finds par, if the scenario is a challenge.
  void open(const Scenario& scenario);
  bool isActive() const { return level_.challenge.has_value(); }
  bool isBusy() const { return jobs_.isBusy(); }

  QString objectionTo(const Move& move, const Moment& moment) const;
  /// Whether the student has rightly said that it cannot be done.
  bool isRefuted() const { return refuted_; }
  bool isWon(const Moment& moment) const;
  /// `usual` is what would be said of the moment outside a challenge.
  Commentary commentary(const Moment& moment, const Commentary& usual) const;
  QString standing(const Moment& moment) const;
  std::vector<Banner::Offer> offers(const std::shared_ptr<const Moment>& moment);

 signals:
  void changed();

 private:
  /// An answer, which holds for one moment only.
  struct Remark {
    std::shared_ptr<const Run> run;
    int position = 0;
    Commentary words;
  };

  using Answering = std::function<void(const Hint&)>;
  void ask(std::shared_ptr<const Run> run, int position, Answering answer);
  void giveHint(const Moment& moment);
  void judgeClaim(const Moment& moment);
  void remark(Commentary words);
  Challenge challenge() const { return level_.challenge.value_or(Challenge{}); }

  Scenario level_;
  std::optional<int> par_;
  bool refuted_ = false;
  Remark remark_;
  LabOnDemand lab_;
  Jobs jobs_;
};

}  // namespace locklab::ui
