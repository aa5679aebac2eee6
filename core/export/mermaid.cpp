#include "export/mermaid.hpp"

#include <fmt/format.h>

#include <set>

#include "base/language.hpp"
#include "story/narration.hpp"
#include "story/wording.hpp"

namespace locklab {

namespace {

/// Every sign that means something to Mermaid, or to the HTML in its labels, becomes an entity.
std::string plain(std::string_view text) {
  constexpr std::size_t longestLabel = 100;
  std::string safe;
  for (const char letter : shortened(printable(text), longestLabel)) {
    const auto code = static_cast<unsigned char>(letter);
    const bool harmless = code >= 0x80 || std::isalnum(code) != 0 ||
                          std::string_view(" .,'-_").find(letter) != std::string_view::npos;
    safe += harmless ? std::string(1, letter) : fmt::format("#{};", code);
  }
  return safe;
}

// With a prefix, as a worker may be called AS or OF, which are words of Mermaid's.
std::string actorOf(WorkerId worker) {
  return "w" + nameOf(worker);
}

std::string actorOf(ServerId server) {
  return fmt::format("s{}", indexOf(server));
}

ServerId serverOf(const Event& event) {
  if (event.kind == EventKind::command) return event.exchange()->server;
  if (event.kind == EventKind::fault) return event.as<Move>().server;
  return event.isAboutKey() ? event.keyServer() : ServerId::lock;
}

std::string subjectOf(const Event& event) {
  return event.worker != WorkerId::nobody ? actorOf(event.worker) : actorOf(serverOf(event));
}

std::string linesFor(const Event& event) {
  if (event.kind == EventKind::command) {
    const Exchange& exchange = *event.exchange();
    const bool unheard = exchange.replyLost || exchange.reply.kind == Reply::Kind::silence;
    return fmt::format("  {0}->>{1}: {2}\n  {1}{3}{0}: {4}\n", actorOf(event.worker),
                       actorOf(exchange.server), plain(commandInBrief(exchange)),
                       unheard ? "--x" : "-->>", plain(replyInBrief(exchange)));
  }
  const std::string text = event.kind == EventKind::arrived ? "" : describe(event);
  if (text.empty()) return {};
  return fmt::format("  Note over {}: {}\n", subjectOf(event), plain(text));
}

}  // namespace

std::string mermaidText(const Run& run) {
  // Mermaid refuses a text of more than 50,000 characters.
  constexpr std::size_t mostBytes = 32'000;
  std::string body;
  std::set<WorkerId> workers;
  std::set<ServerId> servers{ServerId::lock};
  std::size_t index = 0;
  for (; index < run.events.size() && body.size() < mostBytes; ++index) {
    const Event& event = run.events[index];
    std::string lines = linesFor(event);
    for (const Violation& violation : run.violationsIn(index, index + 1)) {
      lines += fmt::format("  rect rgb(251, 220, 217)\n  Note over {}: {}\n  end\n",
                           subjectOf(event), plain(explain(run.events, violation).headline));
    }
    if (lines.empty()) continue;
    if (event.worker != WorkerId::nobody) workers.insert(event.worker);
    servers.insert(serverOf(event));
    body += lines;
  }
  std::string text = "sequenceDiagram\n";
  for (const WorkerId worker : workers)
    text += fmt::format("  participant {} as {}\n", actorOf(worker), nameOf(worker));
  const auto declare = [&](ServerId server) {
    text += fmt::format("  participant {} as {}\n", actorOf(server), serverText(server));
  };
  const bool withStore = servers.erase(ServerId::store) > 0;
  std::ranges::for_each(servers, declare);
  if (withStore) declare(ServerId::store);
  const std::int64_t rest = std::ssize(run.events) - static_cast<std::int64_t>(index);
  if (rest > 0) {
    body += fmt::format(
        "  Note over s0: {}\n",
        plain(translatedPlural("{} more event left out", "{} more events left out", rest)));
  }
  return text + body + fmt::format("  Note over s0: {}\n", plain(verdictSentence(run)));
}

}  // namespace locklab
