#include "live/monitor.hpp"

#include <algorithm>

#include "lab/replication.hpp"
#include "redis/command_traits.hpp"
#include "redis/key_notices.hpp"

namespace locklab {

Monitor::Monitor(const Endpoint& endpoint, std::string_view keyPrefix, Manner manner)
    : feed_(endpoint),
      ticker_(endpoint),
      markerVerb_(manner == Manner::guest ? "EXISTS" : "ECHO"),
      marker_(std::string(keyPrefix) + randomHex(8) + ":"),
      withNotices_(manner == Manner::ownWithNotices || manner == Manner::ownWithBlockingPops),
      withBlockingPops_(manner == Manner::ownWithBlockingPops) {
  ticker_.require(Command(markerVerb_, marker_));
  if (withNotices_) ticker_.require(Command("CONFIG", "SET", "notify-keyspace-events", "KAn"));
  if (const Reply reply = feed_.ask(Command("MONITOR")); reply.isError()) {
    refusal_ = printable(reply.text);
  } else if (withNotices_) {
    // On the same connection, so that notices and commands arrive in one true order.
    feed_.require(Command("PSUBSCRIBE", std::string(KeyNotices::keyNoticeChannel) + "*"));
  }
}

void Monitor::introduce(WorkerId worker, Connection& connection) const {
  connection.require(Command(markerVerb_, marker_ + nameOf(worker)));
}

void Monitor::collect(std::deque<Observation>& observations) {
  // Its line closes the last script before it, and its reply shows that the server is alive.
  ticker_.require(Command(markerVerb_, marker_));
  ++ticksUnseen_;
  drain(observations);
}

void Monitor::collectAll(std::deque<Observation>& observations) {
  collect(observations);
  awaitServers("MONITOR", [&] {
    drain(observations);
    return ticksUnseen_ == 0;
  });
}

void Monitor::drain(std::deque<Observation>& observations) {
  for (Reply& reply : feed_.drain()) {
    if (reply.items.size() == 4) {
      notices_.push_back(
          {reply.items[2].text.substr(KeyNotices::keyNoticeChannel.size()), reply.items[3].text});
    } else {
      read(reply.text, observations);
    }
  }
}

// A notice always comes just before the line of the command that caused it.
void Monitor::read(std::string_view text, std::deque<Observation>& observations) {
  const auto line = parseMonitorLine(text);
  if (!line || line->verb == "ASKING") return;
  const std::string verb = lowered(line->verb);
  const bool popsByItself = (line->client == "lua" || clients_.contains(line->client)) &&
                            (verb.find("pop") != std::string::npos || verb.ends_with("lmove"));
  if (withBlockingPops_ && !popsByItself) adoptBlockingPops();
  if (line->client == "lua") {
    if (open_) open_->commands.emplace_back(line->command);
  } else {
    if (open_) observations.push_back(*std::move(open_));
    open_.reset();
    if (line->verb == markerVerb_ && text.find(marker_) != std::string_view::npos) {
      readMarker(line->client, text.substr(text.find(marker_) + marker_.size()));
    } else if (const auto known = clients_.find(line->client); known != clients_.end()) {
      open_ = Observation{known->second, std::string(line->verb),
                          std::exchange(strayPops_.commands, {}),
                          std::exchange(strayPops_.notices, {})};
      if (withNotices_ && !isAmong(line->verb, {"EVAL", "EVALSHA"}))
        open_->commands.emplace_back(line->command);
    }
  }
  assignNotices();
}

/// A pop that was blocked has no line of its own when it is served. So it counts as a plain pop at
/// the end of the command before it, which as a rule is the one that pushed.
void Monitor::adoptBlockingPops() {
  Observation& host = open_ ? *open_ : strayPops_;
  std::string popped;
  for (KeyNotice& notice : std::exchange(notices_, {})) {
    const bool pops = isAmong(notice.what, {"lpop", "rpop", "zpopmin", "zpopmax"});
    const bool empties = notice.what == "del" && notice.key == popped;
    popped = pops ? notice.key : "";
    if (pops) host.commands.push_back(Command(notice.what, notice.key).text());
    (pops || empties ? host.notices : notices_).push_back(std::move(notice));
  }
}

/// A marker names the worker whose connection sent it, or else it is a tick.
void Monitor::readMarker(std::string_view client, std::string_view name) {
  if (const auto worker = workerNamed(name.substr(0, name.find('"')))) {
    clients_.insert_or_assign(std::string(client), *worker);
  } else {
    --ticksUnseen_;
  }
}

void Monitor::assignNotices() {
  if (!open_) {
    // What the lab or a primary's stream did to a key is no worker's doing. An expiry is nobody's.
    std::string_view emptied;
    for (KeyNotice& notice : notices_) {
      if (notice.what == "hexpired") emptied = notice.key;
      if (notice.what != "expired" && notice.key != emptied) notice.what.clear();
    }
    std::erase_if(notices_, [](const KeyNotice& notice) { return notice.what.empty(); });
    return;
  }
  std::ranges::move(notices_, std::back_inserter(open_->notices));
  notices_.clear();
}

}  // namespace locklab
