#pragma once

#include <QAbstractScrollArea>

#include "common/look.hpp"
#include "story/listing.hpp"

namespace locklab::ui {

/// Source text, in the largest type at which its lines fit, with some lines marked.
class CodeView : public QAbstractScrollArea {
 public:
  struct Line {
    QString text;
    bool isHeading = false;
    QColor mark;  ///< Invalid for none.
  };

  explicit CodeView(const Look& look);

  /// Scrolls to the first marked lines.
  void setLines(std::vector<Line> lines);
  QString markedText() const;

  QSize minimumSizeHint() const override { return {look_->px(120), look_->px(48)}; }
  QSize sizeHint() const override { return minimumSizeHint(); }

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  void arrange();
  int lineHeight() const { return look_->px(typeSize_ * 1.42); }

  const Look* look_;
  std::vector<Line> lines_;
  double typeSize_ = 12;
};

}  // namespace locklab::ui
