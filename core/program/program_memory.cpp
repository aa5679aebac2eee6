#include "program/program_memory.hpp"

#include <fmt/format.h>
#include <algorithm>

#include <ranges>

#include "base/language.hpp"
#include "code/worker.hpp"

namespace locklab {
namespace {

std::string keyOf(const ProgramInput& input) {
  return fmt::format("{} {} {} {} {}", static_cast<int>(input.kind),
                     static_cast<std::uint32_t>(input.command), input.at.count(), input.afterStall,
                     fingerprint(input.content));
}

}  // namespace

class ProgramMemory::Cursor : public Dialogue {
 public:
  Cursor(ProgramMemory& memory, Node& root)
      : memory_(&memory), revision_(memory.revision_), node_(&root) {}

  ProgramOutput give(const ProgramInput& input) override {
    const std::lock_guard lock(memory_->mutex_);
    checkRevision();
    node_ = &memory_->follow(*node_, input);
    return node_->output;
  }
  std::optional<Millis> nextTimer(Millis horizon) override {
    const std::lock_guard lock(memory_->mutex_);
    checkRevision();
    return memory_->timerOf(*node_, horizon);
  }
  std::string memory() const override { return fmt::format("{}", fmt::ptr(node_)); }

 private:
  void checkRevision() const {
    if (revision_ != memory_->revision_)
      throw HabitsChanged(translated("the lab has learnt more about the program; run it again"));
  }

  ProgramMemory* memory_;
  int revision_;
  Node* node_;
};

ProgramMemory::ProgramMemory(const ProgramPlan& plan, ProgramSettings settings,
                             RehearsalServer& server)
    : plan_(&plan), settings_(settings), server_(&server), rehearsal_(server, settings) {
  for (auto& process :
       learnHabits(rehearsal_, std::bind_front(&ProgramMemory::start, this), habits_))
    players_.push_back({std::move(process)});
}

Habits ProgramMemory::habits() {
  const std::lock_guard lock(mutex_);
  return habits_;
}

int ProgramMemory::revision() {
  const std::lock_guard lock(mutex_);
  return revision_;
}

std::size_t ProgramMemory::processesStarted() {
  const std::lock_guard lock(mutex_);
  return processesStarted_;
}

std::unique_ptr<Dialogue> ProgramMemory::open(WallClock wall) {
  const std::lock_guard lock(mutex_);
  if (!habits_.firstDifference.empty()) {
    std::unique_ptr<TracedProcess> process = takeNewProcess();
    process->beginWorker(wall);
    return process;
  }
  // Where only lengths of time matter, all workers share one tree, whenever they arrive.
  if (!habits_.tellsTimeOfDay) wall = {};
  Node*& root = roots_[wall];
  if (root == nullptr) root = &nodes_.emplace_back(Node{.wall = wall});
  return std::make_unique<Cursor>(*this, *root);
}

ProgramMemory::Node& ProgramMemory::follow(Node& from, const ProgramInput& input) {
  if (const auto known = from.children.find(keyOf(input)); known != from.children.end())
    return *known->second;
  Player& player = playerAt(from);
  player.at = nullptr;
  player.at = &add(from, input, player.process->give(input));
  return *player.at;
}

std::optional<Millis> ProgramMemory::timerOf(Node& node, Millis horizon) {
  if (!node.timer && node.silentFor < horizon) {
    Player& player = playerAt(node);
    player.at = nullptr;
    if (std::optional<TimedOutput> next = player.process->runAhead(horizon)) {
      player.at = &add(node, {.at = next->at}, std::move(next->output));
      node.timer = next->at;
    } else if (player.process->now() == node.input.at) {
      player.at = &node;
    }
    node.silentFor = horizon;
  }
  return node.timer && *node.timer <= node.input.at + horizon ? node.timer : std::nullopt;
}

ProgramMemory::Node& ProgramMemory::add(Node& parent, const ProgramInput& input,
                                        ProgramOutput output) {
  if (!habits_.tellsTimeOfDay && (holdsTimeOfDay(output) || holdsTimeOfDay(input.content))) {
    habits_.tellsTimeOfDay = true;
    forgetAll(
        translated("the lab has learnt that the program tells the time of day; run it again"));
  }
  Node*& child = parent.children[keyOf(input)];
  if (child == nullptr)
    child = &nodes_.emplace_back(Node{&parent, input, std::move(output), parent.wall});
  return *child;
}

ProgramMemory::Player& ProgramMemory::playerAt(Node& target) {
  std::vector<Node*> toReplay;
  auto nearest = players_.end();
  Node* node = &target;
  for (; (nearest = std::ranges::find(players_, node, &Player::at)) == players_.end() &&
         node->parent != nullptr;
       node = node->parent)
    toReplay.push_back(node);
  if (nearest != players_.end()) players_.splice(players_.begin(), players_, nearest);
  Player& player = nearest != players_.end() ? *nearest : playerAtStart(*node);
  player.at = nullptr;
  for (const Node* step : std::views::reverse(toReplay)) {
    const ProgramOutput output = player.process->give(step->input);
    if (!output.actsLike(step->output))
      noteDifference({step->input.at, step->output}, {step->input.at, output});
  }
  player.at = &target;
  return player;
}

ProgramMemory::Player& ProgramMemory::playerAtStart(Node& root) {
  // A process that waits on the tree may yet save a start.
  constexpr std::size_t mostPlayers = 16;
  std::unique_ptr<TracedProcess> process;
  if (habits_.isReusable && !players_.empty()) {
    auto oldest = std::ranges::find(players_, nullptr, &Player::at);
    if (oldest == players_.end()) --oldest;
    process = std::move(oldest->process);
    players_.erase(oldest);
    if (!rehearsal_.finish(*process)) process.reset();
  } else {
    players_.remove_if([](const Player& player) { return player.at == nullptr; });
    if (players_.size() == mostPlayers) players_.pop_back();
  }
  if (!process) process = takeNewProcess();
  process->beginWorker(root.wall);
  return players_.emplace_front(Player{std::move(process), &root});
}

std::unique_ptr<TracedProcess> ProgramMemory::start(std::uint64_t seed) {
  ++processesStarted_;
  return std::make_unique<TracedProcess>(*plan_, settings_, *server_, habits_.tokenPlaces, seed);
}

/// Starting is most of the cost, so the next ones start meanwhile on other cores.
std::unique_ptr<TracedProcess> ProgramMemory::takeNewProcess() {
  const unsigned ahead =
      habits_.isReusable ? 1 : std::clamp(std::thread::hardware_concurrency(), 1U, 8U);
  while (spares_.size() <= ahead)
    spares_.push_back(start(habits_.firstDifference.empty() ? usualSeed : processesStarted_));
  std::unique_ptr<TracedProcess> process = std::move(spares_.front());
  spares_.pop_front();
  return process;
}

void ProgramMemory::noteDifference(const TimedOutput& remembered, const TimedOutput& found) {
  const std::string difference = differenceBetween(remembered, found);
  // An earlier worker may have left something behind in the process, which is no fault.
  if (!std::exchange(habits_.isReusable, false)) habits_.firstDifference = difference;
  forgetAll(translated("the program did not repeat itself: {}; run it again", difference));
}

// The nodes stay, as cursors still point to them.
void ProgramMemory::forgetAll(const std::string& why) {
  ++revision_;
  roots_.clear();
  players_.clear();
  throw HabitsChanged(why);
}

}  // namespace locklab
