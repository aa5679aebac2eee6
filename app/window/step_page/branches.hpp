#pragma once

#include "common/jobs.hpp"
#include "step/scenario.hpp"
#include "step/session.hpp"

namespace locklab::ui {

/// The histories that have been tried on one scenario. Each is a finished piece of data, so going
/// back and forth never needs Redis; only a new move does, and that is made on the jobs' thread.
class Branches : public QObject {
  Q_OBJECT

 public:
  struct Branch {
    std::shared_ptr<const Run> run;
    std::optional<int> forkedAfter;  ///< None for the run as it was opened.
    bool scripted = false;           ///< The scenario chose every move of it.
    bool unsaved = false;            ///< It has moves that were made by hand and are in no file.
    /// What the user has written for a position of the cursor, in place of the lesson's words.
    std::map<int, std::string> narration;
  };

  explicit Branches(const ServerProgram& program);

  /// Plays the scenario; a challenge has only the moves of its schedule, if any.
  void open(const Scenario& scenario);
  void open(std::shared_ptr<const Run> run);
  /// Makes a move after the first `position` ones of the current branch.
  void act(int position, const Move& move, bool worthSaving);
  void setSaved(const std::shared_ptr<const Run>& saved);
  void narrate(int position, std::string words);
  /// Cuts short the playing of a long scenario.
  void stop() { jobs_.stop(); }
  void choose(int branch) { current_ = branch; }

  const std::vector<Branch>& all() const { return branches_; }
  const Branch& current() const { return branches_.at(current_); }
  int currentIndex() const { return current_; }
  /// Null until something has been opened.
  std::shared_ptr<const Run> run() const {
    return branches_.empty() ? nullptr : branches_[current_].run;
  }
  bool isScripted() const { return !branches_.empty() && branches_[current_].scripted; }
  bool isBusy() const { return jobs_.isBusy(); }

 signals:
  /// The current run is another, and the cursor belongs at `position`.
  void changed(int position);
  void failed(const QString& why);

 private:
  /// Touched on the jobs' thread alone.
  struct Bench {
    LabOnDemand lab;
    std::unique_ptr<Session> session;
    int revision = 0;  ///< Of the session's program, if its lock is one.

    std::shared_ptr<const Run> opened(const Scenario& scenario, const std::stop_token& stop);
    std::shared_ptr<const Run> continued(const Run& from, int position, const Move& move,
                                         const std::stop_token& stop);
    void discard();
  };

  void clear();

  std::vector<Branch> branches_;
  int current_ = 0;
  Bench bench_;
  Jobs jobs_;
};

}  // namespace locklab::ui
