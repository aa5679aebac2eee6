#pragma once

#include <absl/container/flat_hash_map.h>

#include <map>

#include "check/reductions.hpp"
#include "code/worker.hpp"
#include "oracle/naming.hpp"

namespace locklab {

enum class NodeId : std::uint32_t {};

/// The places where a worker's code can stand, found by running that code. A coroutine cannot be
/// copied, so to leave a place by a new answer it is run again from its start.
class WorkerGraph {
 public:
  struct Path {
    const Path* before = nullptr;
    TaskId task = TaskId::main;
    Input input;
  };

  struct Node {
    std::string identity;
    WorkerId symmetryClass = WorkerId::nobody;  ///< The first worker that runs exactly this code.
    const Path* path = nullptr;
    std::vector<std::optional<Request>> requests;  ///< By task.
    std::uint32_t others = 0;  ///< A bit for each other worker whose token it remembers.
  };

  struct Edge {
    NodeId to{};
    std::vector<Event> marks;
    Names retiredTokens;
  };

  WorkerGraph(const Settings& settings, Reductions reductions)
      : settings_(&settings), reductions_(reductions) {}

  const Node& operator[](NodeId id) const { return nodes_[static_cast<std::size_t>(id)]; }
  const Edge& start(WorkerId symmetryClass);
  const Edge& follow(NodeId from, TaskId task, const Input& input);
  NodeId renamed(NodeId id, const Renaming& renaming);
  int hostOf(NodeId id) const { return settings_->hostOf((*this)[id].symmetryClass); }

 private:
  Edge explore(WorkerId symmetryClass, const Path* path);
  NodeId intern(Node node);

  const Settings* settings_;
  Reductions reductions_;
  std::deque<Path> paths_;
  std::deque<Node> nodes_;
  absl::flat_hash_map<std::string, NodeId> ids_;
  absl::flat_hash_map<std::pair<NodeId, std::string>, std::unique_ptr<Edge>> edges_;
  std::map<WorkerId, Edge> starts_;
};

/// The worker in one seat, as a place in the graph.
class GraphProcess : public Process {
 public:
  GraphProcess(WorkerGraph& graph, WorkerId seat, std::optional<NodeId> node);

  void start(WorkerId symmetryClass) { take(graph_->start(symmetryClass)); }
  std::optional<NodeId> node() const { return node_; }
  const Names& retiredTokens() const { return retiredTokens_; }

  WorkerId id() const override { return seat_; }
  int host() const override { return graph_->hostOf(node_.value_or(NodeId{})); }
  std::size_t taskCount() const override { return requests_.size(); }
  const Request* request(TaskId task) const override;
  void resume(TaskId task, Input input) override;
  std::vector<Event>& marks() override { return marks_; }

 private:
  void take(const WorkerGraph::Edge& edge);
  void standAt(NodeId node);

  WorkerGraph* graph_;
  WorkerId seat_;
  Renaming selfAndSeat_;
  std::optional<NodeId> node_;
  std::vector<std::optional<Request>> requests_;
  std::vector<Event> marks_;
  Names retiredTokens_;
};

}  // namespace locklab
