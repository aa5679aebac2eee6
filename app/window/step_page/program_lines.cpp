#include "step_page/program_lines.hpp"

#include <QCoreApplication>

#include "common/widgets.hpp"
#include "story/wording.hpp"

namespace locklab::ui {
namespace {

struct ProgramLines {
  Q_DECLARE_TR_FUNCTIONS(ProgramLines)
};

/// Empty for an event that is neither a command nor a line of the log.
QString lineOfProgram(const Event& event) {
  constexpr std::size_t longestLogLine = 300;
  if (event.kind == EventKind::command) return qt(describeInBrief(*event.exchange()));
  const auto* logged = event.find<LogLine>();
  return logged != nullptr ? "// " + qt(shortened(printable(logged->text), longestLogLine))
                           : QString();
}

}  // namespace

MarkedCode programLines(std::span<const WorkerId> workers, const Moment& moment, const Look& look) {
  constexpr std::size_t mostLines = 200;
  const auto named = [&](WorkerId worker, const QString& text) {
    return workers.size() > 1 ? qt(nameOf(worker)) + ": " + text : text;
  };
  MarkedCode code;
  for (std::size_t index = moment.endEvent; index-- > 0 && code.lines.size() < mostLines;) {
    const Event& event = moment.run->events[index];
    if (std::ranges::find(workers, event.worker) == workers.end()) continue;
    const QString text = lineOfProgram(event);
    if (text.isEmpty()) continue;
    const bool broke =
        index >= moment.firstEvent && event.isAction() && moment.brokenBy(event.worker);
    code.lines.push_back({named(event.worker, text), false, broke ? look.colors().bad : QColor()});
  }
  code.lines.push_back({ProgramLines::tr("// Its commands and its log"), true});
  std::ranges::reverse(code.lines);
  code.focus = static_cast<int>(code.lines.size()) - 1;
  for (const WorkerId worker : workers) {
    const WorkerView& view = moment.scene[worker];
    if (view.ended() || view.activity() != Activity::ready || !view.front().next) continue;
    code.lines.push_back({named(worker, qt(commandInBrief(*view.front().next))),
                          false,
                          look.colorOf(worker),
                          false,
                          {worker}});
  }
  return code;
}

}  // namespace locklab::ui
