#include "common/syntax.hpp"

#include <QRegularExpression>
#include <QTextBoundaryFinder>
#include <algorithm>

#include "base/text.hpp"

namespace locklab::ui {

namespace {

/// How much of the text fits in that many columns; a Chinese character takes two.
int fittingLength(QStringView text, int columns) {
  int length = 0;
  while (length < text.size()) {
    const int units = text[length].isHighSurrogate() && length + 1 < text.size() ? 2 : 1;
    const QStringView letter = text.mid(length, units);
    columns -= letter.front().unicode() < 128
                   ? 1
                   : static_cast<int>(displayWidth(letter.toUtf8().toStdString()));
    if (columns < 0 && length > 0) break;
    length += units;
  }
  return length;
}

/// The last place, at or before `room`, where Unicode lets a row end. Chinese has few spaces.
int lastBreak(QStringView text, int room) {
  QTextBoundaryFinder breaks(QTextBoundaryFinder::Line, text.left(room + 2));
  breaks.setPosition(room + 1);
  const auto place = static_cast<int>(breaks.toPreviousBoundary());
  return place > room / 3 ? place : room;
}

}  // namespace

std::vector<QColor> syntaxColors(const QString& line, const Look& look) {
  // One group for each colour below: comments, strings, keywords, numbers.
  static const QRegularExpression tokens(QStringLiteral(
      R"((//.*|-- .*)|("[^"]*"|'[^']*')|\b(if|else|for|while|try|catch|finally|return|void|bool|)"
      R"(boolean|int|auto|const|static|override|super|co_await|co_return|local|then|end|and|or|not)"
      R"()\b|\b(\d+|true|false|null|nil)\b)"));
  constexpr std::array<QRgb, 4> light{0x4A5568, 0x0A6B2D, 0x7A1FA2, 0x0B4FB3};
  constexpr std::array<QRgb, 4> dark{0xB4BECD, 0x8FE3A5, 0xE0A8FF, 0x8CC4FF};
  std::vector<QColor> colors(line.size(), look.colors().text);
  for (const QRegularExpressionMatch& token : tokens.globalMatch(line)) {
    std::fill_n(colors.begin() + token.capturedStart(), token.capturedLength(),
                QColor((look.isDark() ? dark : light).at(token.lastCapturedIndex() - 1)));
  }
  return colors;
}

int hangingIndent(const QString& line, int columns) {
  const auto indent =
      std::ranges::find_if_not(line, [](QChar each) { return each == ' '; }) - line.begin();
  return std::min(static_cast<int>(indent) + 3, columns / 2);
}

std::vector<int> rowStarts(const QString& line, int columns) {
  std::vector<int> starts{0};
  for (int width = columns;; width = columns - hangingIndent(line, columns)) {
    const QStringView rest = QStringView(line).mid(starts.back());
    const int room = fittingLength(rest, width);
    if (room == rest.size()) return starts;
    const QStringView row = rest.left(room + 1);
    if (std::ranges::any_of(row, [](QChar each) { return each.script() == QChar::Script_Han; })) {
      starts.push_back(starts.back() + lastBreak(rest, room));
      continue;
    }
    // After a comma if one is near the end, or else at any space.
    qsizetype space = row.lastIndexOf(u", ") + 1;
    if (space < room * 2 / 3) space = row.lastIndexOf(' ');
    starts.push_back(starts.back() + (space > room / 3 ? static_cast<int>(space) + 1 : room));
  }
}

}  // namespace locklab::ui
