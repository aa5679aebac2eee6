#include "export/csv.hpp"

#include <fmt/format.h>

#include "formats/event_json.hpp"
#include "story/wording.hpp"

namespace locklab {

namespace {

/// Text that a spreadsheet would run as a formula gets an apostrophe before it.
void addText(std::string& row, std::string_view text) {
  row += ',';
  if (text.empty()) return;
  const std::string_view start = trimmed(text).substr(0, 1);
  const bool formula = start.find_first_of("=+-@") == 0 && !parseInteger(text);
  row += formula ? "\"'" : "\"";
  for (const char letter : text) row.append(letter == '"' ? 2 : 1, letter);
  row += '"';
}

void addEvent(std::string& text, const Event& event) {
  const Exchange* exchange = event.kind == EventKind::command ? event.exchange() : nullptr;
  fmt::format_to(std::back_inserter(text), "{:.3f},{}", fractionalMillis(event.at),
                 event.step > 0 ? std::to_string(event.step) : "");
  addText(text, nameOf(event.worker));
  addText(text, event.worker != WorkerId::nobody ? nameOf(event.phase) : "");
  addText(text, nameOf(event.kind));
  std::string keyServer = event.isAboutKey() ? nameOf(event.keyServer()) : "";
  if (const auto* loss = event.find<HoldLoss>()) keyServer = nameOf(loss->server);
  addText(text, exchange != nullptr ? nameOf(exchange->server) : keyServer);
  addText(text, exchange != nullptr ? exchange->command.text() : "");
  addText(text, exchange != nullptr ? printable(exchange->reply.asText()) : "");
  const KeyState key = keyIn(event).value_or(KeyState{});
  addText(text, printable(key.name));
  addText(text, key.valueText());
  if (event.fact() != nullptr) {
    addText(text, phraseOf(event.as<Note>()));
  } else {
    addText(text, exchange == nullptr || exchange->replyLost ? describe(event) : "");
  }
}

}  // namespace

std::string csvText(const Run& run) {
  std::string text =
      "\xEF\xBB\xBFtime_ms,step,worker,phase,kind,server,command,reply,key,value,what,broken\r\n";
  for (std::size_t index = 0; index < run.events.size(); ++index) {
    const Event& event = run.events[index];
    if (event.kind == EventKind::poised) continue;
    addEvent(text, event);
    Names broken;
    for (const Violation& violation : run.violationsIn(index, index + 1))
      broken.emplace_back(invariant(violation.invariant).name);
    addText(text, joined(broken, " "));
    text += "\r\n";
  }
  return text;
}

}  // namespace locklab
