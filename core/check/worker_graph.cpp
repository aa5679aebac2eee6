#include "check/worker_graph.hpp"

#include <algorithm>

#include "base/ensure.hpp"
#include "code/workload.hpp"
#include "redis/lab_clock.hpp"

namespace locklab {
namespace {

using Path = WorkerGraph::Path;

std::vector<const Path*> stepsOf(const Path* path) {
  std::vector<const Path*> steps;
  for (; path != nullptr; path = path->before) steps.push_back(path);
  std::ranges::reverse(steps);
  return steps;
}

std::string textOf(TaskId task, const Input& input) {
  return std::string{static_cast<char>(task), static_cast<char>(input.kind)} +
         fingerprint(input.reply);
}

}  // namespace

const WorkerGraph::Edge& WorkerGraph::start(WorkerId symmetryClass) {
  const auto known = starts_.find(symmetryClass);
  return known != starts_.end() ? known->second
                                : starts_[symmetryClass] = explore(symmetryClass, nullptr);
}

const WorkerGraph::Edge& WorkerGraph::follow(NodeId from, TaskId task, const Input& input) {
  std::pair key(from, textOf(task, input));
  if (const auto known = edges_.find(key); known != edges_.end()) return *known->second;
  const Node& node = (*this)[from];
  auto edge = std::make_unique<Edge>(
      explore(node.symmetryClass, &paths_.emplace_back(Path{node.path, task, input})));
  return *(edges_[std::move(key)] = std::move(edge));
}

WorkerGraph::Edge WorkerGraph::explore(WorkerId symmetryClass, const Path* path) {
  const std::string token = reductions_.symmetry ? markedToken(selfIndex) : nameOf(symmetryClass);
  Worker worker(
      *settings_, identityOf(*settings_, symmetryClass, token),
      {.marksPoised = true, .keepsHistory = true, .retriesFreely = reductions_.freeRetries});
  worker.start(lifeOf(worker), LabClock::epoch);
  std::string everyInput;
  for (const Path* step : stepsOf(path)) {
    worker.marks().clear();
    worker.retiredTokens.clear();
    // A background task's loop must come back to where it was, or the search would never end.
    if (!reductions_.summaries && step->task == TaskId::main)
      everyInput += textOf(step->task, step->input);
    worker.resume(step->task, step->input);
  }
  Node node{nameOf(symmetryClass) + " ", symmetryClass, path};
  node.identity += worker.ended() ? "ended" : worker.wholeHistory() + everyInput;
  for (std::size_t task = 0; task < worker.taskCount(); ++task) {
    const Request* request = worker.request(taskAt(task));
    node.requests.push_back(request != nullptr ? std::optional(*request) : std::nullopt);
  }
  return {intern(std::move(node)), std::move(worker.marks()), std::move(worker.retiredTokens)};
}

NodeId WorkerGraph::renamed(NodeId id, const Renaming& renaming) {
  const Node& old = (*this)[id];
  if (const auto known = ids_.find(renaming.applied(old.identity)); known != ids_.end()) {
    return known->second;
  }
  const Path* path = nullptr;
  for (const Path* step : stepsOf(old.path)) {
    path = &paths_.emplace_back(
        Path{path, step->task, {renaming.applied(step->input.reply), step->input.kind}});
  }
  return explore(old.symmetryClass, path).to;
}

NodeId WorkerGraph::intern(Node node) {
  const auto [entry, isNew] = ids_.try_emplace(node.identity, static_cast<NodeId>(nodes_.size()));
  if (!isNew) {
    ensure((*this)[entry->second].requests == node.requests,
           "worker states that are merged have the same requests");
    return entry->second;
  }
  for (const int other : workersNamedIn(node.identity))
    node.others |= 1U << static_cast<unsigned>(other);
  nodes_.push_back(std::move(node));
  return entry->second;
}

GraphProcess::GraphProcess(WorkerGraph& graph, WorkerId seat, std::optional<NodeId> node)
    : graph_(&graph), seat_(seat), selfAndSeat_(Renaming::swapping(selfIndex, indexOf(seat))) {
  if (node) standAt(*node);
}

const Request* GraphProcess::request(TaskId task) const {
  if (indexOf(task) >= requests_.size()) return nullptr;
  const std::optional<Request>& pending = requests_[indexOf(task)];
  return pending ? &*pending : nullptr;
}

void GraphProcess::resume(TaskId task, Input input) {
  selfAndSeat_.apply(input.reply);
  take(graph_->follow(node_.value_or(NodeId{}), task, input));
}

void GraphProcess::take(const WorkerGraph::Edge& edge) {
  for (const Event& mark : edge.marks) marks_.emplace_back(mark).worker = seat_;
  for (const std::string& token : edge.retiredTokens)
    retiredTokens_.push_back(selfAndSeat_.applied(token));
  standAt(edge.to);
}

void GraphProcess::standAt(NodeId node) {
  node_ = node;
  requests_ = (*graph_)[node].requests;
  for (std::optional<Request>& request : requests_) {
    if (request && request->kind == Request::Kind::command)
      selfAndSeat_.apply(request->exchange.command);
  }
}

}  // namespace locklab
