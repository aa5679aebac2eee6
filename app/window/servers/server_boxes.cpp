#include "servers/server_boxes.hpp"

#include <QCoreApplication>

#include "common/widgets.hpp"
#include "story/wording.hpp"

namespace locklab::ui {

namespace {

struct Boxes {
  Q_DECLARE_TR_FUNCTIONS(Boxes)
};

ServerBox boxOf(ServerId server, const Scene& scene, bool withClocks) {
  const Conditions& conditions = scene.conditions;
  const Conditions::OfServer& state = conditions[server];
  ServerBox box{.name = server == ServerId::replica ? Boxes::tr("replica") : qt(serverText(server)),
                .down = state.down};
  box.isReplica = server == ServerId::replica;
  box.target = box.isReplica ? ServerId::lock : server;
  box.follows = box.isReplica ? 0 : -1;
  box.linkCut = box.isReplica && !conditions.replicates();
  if (state.down) {
    box.role = Boxes::tr("down");
    return box;
  }
  if (server == ServerId::lock && conditions.layout.topology == Topology::replica)
    box.name = Boxes::tr("primary");
  if (withClocks) box.role = Boxes::tr("clock %1").arg(qt(timeText(scene.now + state.skew)));
  Names cutOff;
  for (const WorkerId worker : state.cutOff) cutOff.push_back(nameOf(worker));
  for (const KeyView& key : scene.keys) {
    if (key.server != server) continue;
    QString text = qt(printable(key.state->name) + " " + shortened(key.state->valueText(), 12));
    if (key.deadline && withClocks) text += " · " + qt(timeText(*key.deadline - scene.now));
    box.lines.push_back({text, key.writer});
  }
  if (box.lines.empty() && withClocks) box.lines.push_back({Boxes::tr("no keys")});
  const auto warn = [&](const QString& text) {
    box.lines.insert(box.lines.begin(), {text, WorkerId::nobody, true});
  };
  if (!cutOff.empty()) warn(Boxes::tr("cut off from %1").arg(qt(listed(cutOff))));
  if (state.scriptsDenied) warn(Boxes::tr("scripts denied"));
  if (state.hasSnapshot) box.lines.push_back({Boxes::tr("has a snapshot")});
  return box;
}

ServerBox boxOf(const KeyState& node, const Scene& scene) {
  ServerBox box{.name = qt(nodeText(node.name)),
                .role = qt(nodeText(node.type)),
                .down = node.type == "down"};
  for (const std::string& item : node.items) {
    const auto primary = std::ranges::find_if(
        scene.nodes, [&](const auto& other) { return item == "of " + other.second->name; });
    if (primary != scene.nodes.end())
      box.follows = static_cast<int>(std::distance(scene.nodes.begin(), primary));
    box.linkCut = box.linkCut || item == "no link";
    box.lines.push_back({qt(nodeText(item)), WorkerId::nobody, item == "no link"});
  }
  return box;
}

}  // namespace

std::vector<ServerBox> serverBoxes(const Scene& scene, bool withClocks) {
  std::vector<ServerBox> boxes;
  boxes.reserve(serverCount);
  for (const auto& [id, node] : scene.nodes) boxes.push_back(boxOf(*node, scene));
  if (scene.conditions.layout.isManaged()) return boxes;
  for (const ServerId server : scene.conditions.layout.servers()) {
    if (server != ServerId::store) boxes.push_back(boxOf(server, scene, withClocks));
  }
  return boxes;
}

std::vector<Move> faultsFor(const ServerBox& box, const Scene& scene, Millis lease) {
  constexpr std::size_t mostNamed = 3;
  const Conditions& conditions = scene.conditions;
  const Conditions::OfServer& state = conditions[box.target];
  std::vector<Move> moves;
  const auto add = [&](MoveKind kind, WorkerId worker = WorkerId::nobody, Millis duration = {}) {
    const bool ofWorker = traitsOf(kind).target == Target::worker;
    moves.push_back({kind, worker, duration, ofWorker ? ServerId::lock : box.target});
  };
  if (conditions.layout.topology != Topology::single && box.target == ServerId::lock) {
    add(conditions.replicaCut ? MoveKind::mendReplica : MoveKind::cutReplica);
    add(MoveKind::failOver);
  }
  if (conditions.layout.topology == Topology::cluster)
    add(conditions.migrating ? MoveKind::finishMigration : MoveKind::migrateSlot);
  if (box.isReplica) return moves;
  if (!conditions.layout.isManaged()) {
    add(state.down ? MoveKind::start : MoveKind::stop);
    add(MoveKind::restart);
    add(state.down ? MoveKind::start : MoveKind::restart, WorkerId::nobody,
        std::chrono::seconds(1));
    add(MoveKind::snapshot);
    add(MoveKind::fill);
    add(MoveKind::jump, WorkerId::nobody, lease + Millis{1});
    add(state.scriptsDenied ? MoveKind::allowScripts : MoveKind::denyScripts);
  }
  for (const WorkerId worker : scene.workerIds() | std::views::take(mostNamed)) {
    add(state.cutOff.contains(worker) ? MoveKind::mend : MoveKind::cut, worker);
    if (const auto& next = scene[worker].front().next; !next || next->server == box.target) {
      add(MoveKind::loseReply, worker);
      add(MoveKind::holdUp, worker, lease + Millis{1});
    }
  }
  return moves;
}

}  // namespace locklab::ui
