#include "common/code_view.hpp"

#include <QPainter>
#include <QScrollBar>
#include <algorithm>

namespace locklab::ui {
namespace {

bool isMarked(const CodeView::Line& line) {
  return line.mark.isValid();
}

}  // namespace

CodeView::CodeView(const Look& look) : look_(&look) {
  setFrameShape(QFrame::NoFrame);
  setObjectName("code");
  viewport()->setAutoFillBackground(false);
  connect(&look, &Look::changed, this, &CodeView::arrange);
}

void CodeView::setLines(std::vector<Line> lines) {
  lines_ = std::move(lines);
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

void CodeView::arrange() {
  constexpr double smallest = 10;
  constexpr double largest = 14;
  qsizetype longest = 1;
  for (const Line& line : lines_) longest = std::max(longest, line.text.size());
  const auto needed = [&] {
    return qRound(QFontMetricsF(look_->mono(typeSize_)).horizontalAdvance('m') *
                  static_cast<double>(longest)) +
           look_->px(5);
  };
  const int room = width() - verticalScrollBar()->sizeHint().width();
  const auto markedLines = static_cast<int>(std::ranges::count_if(lines_, isMarked));
  const auto fits = [&] {
    return needed() <= room && markedLines * lineHeight() <= viewport()->height();
  };
  for (typeSize_ = largest; typeSize_ > smallest && !fits();) --typeSize_;

  // It scrolls by whole lines, so that none is cut in half at the top.
  const int visible = std::max(1, viewport()->height() / lineHeight());
  verticalScrollBar()->setRange(0, std::max(0, static_cast<int>(lines_.size()) - visible));
  verticalScrollBar()->setPageStep(visible);
  horizontalScrollBar()->setRange(0, std::max(0, needed() - room));
  horizontalScrollBar()->setPageStep(room);
  if (const auto first = std::ranges::find_if(lines_, isMarked); first != lines_.end()) {
    const auto marked = static_cast<int>(std::find_if_not(first, lines_.end(), isMarked) - first);
    verticalScrollBar()->setValue(static_cast<int>(first - lines_.begin()) -
                                  std::max(0, (visible - marked + 1) / 2));
  }
  viewport()->update();
}

void CodeView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(viewport());
  painter.fillRect(viewport()->rect(), look_->colors().panel);
  const int height = lineHeight();
  const int left = look_->px(5) - horizontalScrollBar()->value();
  int top = 0;
  for (const Line& line : lines_ | std::views::drop(verticalScrollBar()->value())) {
    if (top + height > viewport()->height()) break;
    if (isMarked(line)) {
      painter.fillRect(0, top, viewport()->width(), height, look_->tint(line.mark, 0.16));
      painter.fillRect(0, top, look_->px(3), height, line.mark);
    }
    painter.setFont(look_->mono(typeSize_, line.isHeading));
    painter.setPen(isMarked(line) || line.isHeading ? look_->colors().text : look_->colors().faint);
    painter.drawText(QRect(left, top, viewport()->width() - left, height), Qt::AlignVCenter,
                     line.text);
    top += height;
  }
}

}  // namespace locklab::ui
