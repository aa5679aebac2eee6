#pragma once

#include "code/process.hpp"
#include "code/task.hpp"
#include "model/settings.hpp"

namespace locklab {

/// Who a worker is to the servers.
struct WorkerIdentity {
  WorkerId id = WorkerId::nobody;
  int host = 0;
  std::string token;  ///< Its second and later acquisitions add a serial number.
  std::string keyPrefix;
  int role = 0;       ///< All that a workload may know of who it is: see Workload::roleOf.
  Millis clockLag{};  ///< How far behind the clock is that its lock reads.
};

// What the inputs `workError` and `giveUp` throw into the code.
struct WorkError {};
struct GiveUp {};

/// What a driver wants of a worker, beyond the running of its code.
struct WorkerOptions {
  bool marksPoised = false;
  bool keepsHistory = false;
  /// It tries to acquire until it is told to give up, whatever `wait` is.
  bool retriesFreely = false;
};

/// What a lock keeps for the whole life of a worker, and not for one acquisition.
class LockClient {
 public:
  LockClient() = default;
  LockClient(const LockClient&) = delete;
  LockClient& operator=(const LockClient&) = delete;
  virtual ~LockClient() = default;

  /// All that its future depends on.
  virtual std::string memory() const = 0;
};

/// Stands between one worker's coroutines and their driver: each co_await leaves a request here,
/// and the driver answers it. Neither side knows the other.
class Worker : public Process {
 public:
  using Here = std::source_location;

  struct Answer {
    Worker* worker;
    bool immediate = false;

    bool await_ready() const { return immediate; }
    void await_suspend(std::coroutine_handle<> waiting) const {
      worker->running().waiting = waiting;
    }
    Reply await_resume() const { return immediate ? Reply{} : worker->takeAnswer(); }
  };

  Worker(const Settings& settings, WorkerIdentity identity, WorkerOptions options = {})
      : settings_(&settings), identity_(std::move(identity)), options_(options) {}

  const Settings& settings() const { return *settings_; }
  const WorkerIdentity& identity() const { return identity_; }
  bool retriesFreely() const { return options_.retriesFreely; }

  // For locks and workloads.

  Answer ask(Request request);
  Answer send(ServerId server, Site site, Command command, std::string label = {});
  Answer sleep(Millis duration, Here here = Here::current());
  std::string keyNamed(std::string_view name) const;
  std::string nextToken();
  void setPhase(Phase phase) { running().request.phase = phase; }
  void mark(EventKind kind, Payload payload = {});
  void note(const Fact& fact, int id, std::int64_t amount) {
    mark(EventKind::noted, Note{&fact, id, amount});
  }
  /// The Unix time at which the run began.
  Millis startOfRun() const { return startOfRun_; }

  /// Runs a task beside the main one, in place of any other for that key. It may remember nothing
  /// from one sleep to the next but the key and the token, as the checker assumes.
  void startTask(Task<> task, std::string key, std::string token);
  void stopTask(std::string_view key, std::string_view token);
  bool hasBackgroundTask() const { return tasks_.size() > 1; }
  Answer joinTasks() { return ask({Request::Kind::join}); }

  // For drivers.

  void start(Task<> program, Millis startOfRun);
  bool ended() const { return tasks_.front().task.handle().done(); }
  WorkerId id() const override { return identity_.id; }
  int host() const override { return identity_.host; }
  std::size_t taskCount() const override { return tasks_.size(); }
  const Request* request(TaskId task) const override;
  void resume(TaskId task, Input input) override;
  std::vector<Event>& marks() override { return marks_; }

  // For the checker. A worker's future depends only on its history, the answers it has had.

  /// Of the task that is running.
  const std::string& history() const { return tasks_[indexOf(running_)].history; }
  /// Of all its tasks.
  std::string wholeHistory() const;
  /// Declares that of all it has heard since `history()` had length `since`, only `summary` still
  /// matters. The checker can then treat workers that got here by different roads as one.
  template <class Summarize>
  void summarize(std::size_t since, const Summarize& summary) {
    if (options_.keepsHistory)
      running().history.erase(since).append("(").append(summary()).append(")");
  }
  int acquisitions() const { return acquisitions_; }
  /// Where it retries freely, the tokens that it has stopped using: see Lock::changeToken.
  Names retiredTokens;
  /// Null for most locks. It outlives the tasks, which may refer to it.
  std::unique_ptr<LockClient> lockClient;

 private:
  struct TaskSlot {
    Task<> task;
    Request request;
    std::coroutine_handle<> waiting;
    std::string history;
    std::string key;
    std::string token;

    bool runs() const { return task.handle() && !task.handle().done(); }
  };

  TaskSlot& running() { return tasks_[indexOf(running_)]; }
  Reply takeAnswer();
  void run(TaskId task);
  void markWaiting();
  void endTask(TaskId task);

  const Settings* settings_;
  WorkerIdentity identity_;
  WorkerOptions options_;
  Millis startOfRun_{};
  int acquisitions_ = 0;
  Input input_;
  std::vector<Event> marks_;
  std::vector<TaskSlot> tasks_{1};
  TaskId running_ = TaskId::main;
};

/// A reply as text from which it could be read back, so that unlike replies never look alike.
std::string fingerprint(const Reply& reply);

}  // namespace locklab
