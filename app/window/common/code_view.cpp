#include "common/code_view.hpp"

#include <QPainter>
#include <QScrollBar>
#include <algorithm>

#include "common/syntax.hpp"
#include "common/widgets.hpp"

namespace locklab::ui {
namespace {

bool isMarked(const CodeView::Line& line) {
  return line.mark.isValid();
}

}  // namespace

CodeView::CodeView(const Look& look, Kind kind) : look_(&look), kind_(kind) {
  setFrameShape(QFrame::NoFrame);
  setObjectName(kind == Kind::shared ? "sharedCode" : "code");
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  viewport()->setAutoFillBackground(false);
  connect(&look, &Look::changed, this, &CodeView::arrange);
}

void CodeView::setLines(std::vector<Line> lines, std::optional<int> focus) {
  lines_ = std::move(lines);
  const auto marked = std::ranges::find_if(lines_, isMarked);
  focus_ = focus.value_or(marked == lines_.end() ? 0 : static_cast<int>(marked - lines_.begin()));
  arrange();
}

QString CodeView::markedText() const {
  QString text;
  for (const Line& line : lines_ | std::views::filter(isMarked)) text += line.text.trimmed();
  return text;
}

void CodeView::resizeEvent(QResizeEvent* /*event*/) {
  arrange();
}

// The scroll bar's room is always left, or its coming and going would change the wrapping.
int CodeView::columnWidth() const {
  return (width() - verticalScrollBar()->sizeHint().width()) / columns_;
}

double CodeView::characterWidth() const {
  return QFontMetricsF(look_->mono(typeSize_)).horizontalAdvance('m');
}

void CodeView::wrap() {
  const int room = std::max(8, static_cast<int>((columnWidth() - margin()) / characterWidth()));
  rows_.clear();
  for (int number = 0; const Line& line : lines_) {
    std::vector<int> starts = rowStarts(line.text, room);
    starts.push_back(static_cast<int>(line.text.size()));
    for (std::size_t part = 0; part + 1 < starts.size(); ++part) {
      rows_.push_back(
          {number, starts[part], starts[part + 1], part > 0 ? hangingIndent(line.text, room) : 0});
    }
    ++number;
  }
}

// The largest type in which all of it is in view with few lines wrapped, or else the smallest.
void CodeView::arrange() {
  const bool shared = kind_ == Kind::shared;
  const double smallest = shared ? 13 : 12;
  for (typeSize_ = shared ? 18 : 15;; --typeSize_) {
    const bool twoColumns =
        shared && width() >= look_->px(600) && std::ssize(lines_) > rowsInColumn();
    columns_ = twoColumns ? 2 : 1;
    wrap();
    const bool fits = std::ssize(rows_) <= capacity() && rows_.size() <= lines_.size() + 2;
    if (fits || typeSize_ <= smallest) break;
  }
  // It scrolls by whole rows, so that none is cut in half at the top.
  verticalScrollBar()->setRange(0, std::max(0, static_cast<int>(rows_.size()) - capacity()));
  verticalScrollBar()->setPageStep(capacity());
  scrollToFocus();
  viewport()->update();
}

void CodeView::scrollToFocus() {
  const auto focused = std::ranges::equal_range(rows_, focus_, {}, &Row::line);
  const auto first = static_cast<int>(focused.begin() - rows_.begin());
  auto last = focused.end();
  // A script belongs in view with the line that sends it.
  if (!focused.empty() && lines_[focus_].text.contains("\"EVAL\"")) {
    const auto isLua = [&](const Row& row) { return lines_[row.line].isLua; };
    const auto script = std::find_if(last, rows_.end(), isLua);
    if (script != rows_.end()) last = std::find_if_not(script, rows_.end(), isLua);
  }
  const auto count = static_cast<int>(last - focused.begin());
  const bool seenFromTop = first + count < capacity();
  verticalScrollBar()->setValue(seenFromTop ? 0 : first - std::max(0, (capacity() - count) / 2));
}

void CodeView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(viewport());
  painter.fillRect(viewport()->rect(), look_->colors().panel);
  const auto shown =
      rows_ | std::views::drop(verticalScrollBar()->value()) | std::views::take(capacity());
  for (int place = 0; const Row& row : shown) {
    paintRow(painter, row,
             {place / rowsInColumn() * columnWidth(), place % rowsInColumn() * rowHeight(),
              columnWidth(), rowHeight()});
    ++place;
  }
  if (columns_ > 1) painter.fillRect(columnWidth(), 0, 1, height(), look_->colors().line);
}

void CodeView::paintRow(QPainter& painter, const Row& row, const QRect& box) const {
  const Line& line = lines_[row.line];
  if (line.isLua)
    painter.fillRect(box.adjusted(margin() - 2, 0, 0, 0), look_->tint(look_->colors().faint, 0.13));
  if (isMarked(line)) {
    painter.fillRect(box, look_->tint(line.mark, 0.2));
    painter.fillRect(box.left(), box.top(), look_->px(3), box.height(), line.mark);
  }
  if (row.from == 0 && kind_ == Kind::shared) paintMarkers(painter, line, box);
  painter.setFont(look_->mono(typeSize_, line.isHeading));
  const std::vector<QColor> colors = syntaxColors(line.text, *look_);
  double left = box.left() + margin() + row.indent * characterWidth();
  for (int from = row.from, end = from; from < row.end; from = end) {
    while (end < row.end && colors[end] == colors[from]) ++end;
    const QString part = line.text.mid(from, end - from);
    painter.setPen(colors[from]);
    painter.drawText(QRectF(left, box.top(), box.width(), box.height()), Qt::AlignVCenter, part);
    left += QFontMetricsF(painter.font()).horizontalAdvance(part);
  }
}

void CodeView::paintMarkers(QPainter& painter, const Line& line, const QRect& box) const {
  constexpr std::size_t mostMarkers = 3;
  const std::size_t count = std::min(line.workers.size(), mostMarkers);
  const int width = (margin() - look_->px(3)) / std::max(2, static_cast<int>(count));
  painter.setFont(look_->font(typeSize_ - 1, true));
  painter.setPen(look_->colors().panel);
  for (std::size_t index = 0; index < count; ++index) {
    const bool forSeveral = index + 1 == count && line.workers.size() > count;
    const WorkerId worker = forSeveral ? WorkerId::nobody : line.workers[index];
    const QRect marker(box.left() + static_cast<int>(index) * width, box.top(), width,
                       box.height());
    painter.fillRect(marker, look_->colorOf(worker));
    painter.drawText(marker, Qt::AlignCenter, forSeveral ? "+" : qt(nameOf(worker)));
  }
}

}  // namespace locklab::ui
