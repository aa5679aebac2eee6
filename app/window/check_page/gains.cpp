#include "check_page/gains.hpp"

#include <QCoreApplication>

#include "base/sentences.hpp"
#include "common/widgets.hpp"

namespace locklab::ui {
namespace {

struct Gains {
  Q_DECLARE_TR_FUNCTIONS(Gains)
};

/// "mis-delete (careless caller, one stall)", for what is broken in one row and holds in the other.
QString failuresOnlyIn(const MatrixRow& broken, const MatrixRow& sound) {
  std::map<Names, Names> failuresByColumns;
  for (const Invariant& rule : invariants()) {
    Names columns;
    for (std::size_t column = 0; column < broken.cells.size(); ++column) {
      if (broken.cells[column].statuses.at(indexOf(rule.id)) == Status::violated &&
          sound.cells.at(column).statuses.at(indexOf(rule.id)) == Status::holds)
        columns.push_back(lowered(translation(matrixColumns(broken.failing)[column].title)));
    }
    if (!columns.empty()) failuresByColumns[columns].push_back(translation(rule.failure));
  }
  Names parts;
  for (const auto& [columns, failures] : failuresByColumns)
    parts.push_back(translatedIn("failures, and what causes them", "{} ({})", joinedItems(failures),
                                 joinedItems(columns)));
  return qt(joined(parts, translatedIn("between clauses", "; ")));
}

}  // namespace

QString gainsOf(const MatrixRow& row, const MatrixRow& base) {
  QStringList lines;
  if (const QString cured = failuresOnlyIn(base, row); !cured.isEmpty())
    lines << Gains::tr("Cures: %1").arg(cured);
  if (row.workers == base.workers && row.served && base.served && *row.served > *base.served)
    lines << Gains::tr("%1 get the lock, not %2").arg(qt(row.servedText())).arg(*base.served);
  if (const QString added = failuresOnlyIn(row, base); !added.isEmpty())
    lines << Gains::tr("Adds: %1").arg(added);
  if (!lines.isEmpty() && row.workers != base.workers)
    lines << qt(translatedPlural("Checked with {} worker, not {}",
                                 "Checked with {} workers, not {}", row.workers, base.workers));
  return lines.isEmpty() ? Gains::tr("No difference was found here") : lines.join('\n');
}

}  // namespace locklab::ui
