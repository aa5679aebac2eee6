#pragma once

#include <QObject>
#include <QThreadPool>
#include <functional>
#include <stop_token>

namespace locklab::ui {

/// Does a view's slow work, such as anything with Redis, off the UI thread and one job at a time.
/// A new job stops the one before it, whose results are then dropped.
class Jobs : public QObject {
  Q_OBJECT

 public:
  /// What a job has of the UI thread.
  class Context {
   public:
    Context(Jobs& jobs, int generation, std::stop_token token)
        : stop(std::move(token)), jobs_(&jobs), generation_(generation) {}

    /// Runs `action` on the UI thread, unless a newer job has been started by then.
    void post(std::function<void()> action) const;

    std::stop_token stop;

   private:
    Jobs* jobs_;
    int generation_;
  };

  /// A job returns what is then to be done on the UI thread.
  using Outcome = std::function<void()>;

  Jobs() { pool_.setMaxThreadCount(1); }
  ~Jobs() override;

  /// What `work` throws comes out as `failed`.
  void start(std::function<Outcome(const Context&)> work);
  /// Asks the job to stop. Its results still arrive.
  void stop() { stop_.request_stop(); }
  /// Stops the job and drops its results.
  void abandon();
  bool isBusy() const { return busy_; }
  /// Lets go of something large on the job's thread: freeing a million events takes a while.
  void dispose(std::shared_ptr<const void> large);

 signals:
  void failed(const QString& why);

 private:
  QThreadPool pool_;
  std::stop_source stop_;
  int generation_ = 0;
  bool busy_ = false;
};

}  // namespace locklab::ui
