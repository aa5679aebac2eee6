#pragma once

#include <QAbstractScrollArea>

#include "common/look.hpp"
#include "story/listing.hpp"

namespace locklab::ui {

/// Source text in colour, wrapped to the room that there is, with some lines marked.
class CodeView : public QAbstractScrollArea {
 public:
  struct Line {
    QString text;
    bool isHeading = false;
    QColor mark;  ///< Invalid for none.
    bool isLua = false;
    std::vector<WorkerId> workers;  ///< Those that stand here.
  };

  /// A shared view is larger, has a margin for the workers' markers, and may take two columns.
  enum class Kind : std::uint8_t { card, shared };
  explicit CodeView(const Look& look, Kind kind = Kind::card);

  /// Scrolls to the line `focus`, or else to the first marked one, or else to the top.
  void setLines(std::vector<Line> lines, std::optional<int> focus = {});
  const std::vector<Line>& lines() const { return lines_; }
  QString markedText() const;

  QSize minimumSizeHint() const override { return {look_->px(120), look_->px(48)}; }
  QSize sizeHint() const override { return minimumSizeHint(); }

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  /// The part of a line that is on one row.
  struct Row {
    int line = 0;
    int from = 0;
    int end = 0;
    int indent = 0;
  };

  void arrange();
  void wrap();
  void scrollToFocus();
  void paintRow(QPainter& painter, const Row& row, const QRect& box) const;
  void paintMarkers(QPainter& painter, const Line& line, const QRect& box) const;
  int rowHeight() const { return look_->px(typeSize_ * 1.36); }
  int rowsInColumn() const { return std::max(1, viewport()->height() / rowHeight()); }
  int capacity() const { return rowsInColumn() * columns_; }
  int columnWidth() const;
  int margin() const { return look_->px(kind_ == Kind::shared ? 42 : 5); }
  double characterWidth() const;

  const Look* look_;
  Kind kind_;
  std::vector<Line> lines_;
  std::vector<Row> rows_;
  int focus_ = 0;
  int columns_ = 1;
  double typeSize_ = 12;
};

}  // namespace locklab::ui
