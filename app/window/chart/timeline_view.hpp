#pragma once

#include <QAbstractScrollArea>

#include "chart/shape_painter.hpp"
#include "drawing/timeline.hpp"

namespace locklab::ui {

/// The timeline under the mouse and the keys: zoom, pan, hover and click.
class TimelineView : public QAbstractScrollArea {
  Q_OBJECT

 public:
  explicit TimelineView(const Look& look);

  /// The zoom is kept only if `keepZoom`. Null shows nothing.
  void setData(std::shared_ptr<TimelineData> timeline, bool keepZoom = false);
  const TimelineData* timelineData() const { return data_.get(); }
  /// Takes in the events that the run has gained, without painting them yet.
  void catchUp();

  /// Paints only the run's first events, or with none given all of them.
  void showOnly(std::optional<std::size_t> eventCount);
  /// What is painted.
  const TimelineData* shownData() const { return past_ ? past_.get() : data_.get(); }

  /// Brings the cursor into view.
  void placeCursor(std::optional<double> position);
  void showStretch(double first, double last);
  void revealWorker(WorkerId worker);
  void zoomBy(double factor);
  void fit();

  Viewport view() const;
  /// The point of the viewport widget at which a worker's lane crosses a position.
  QPoint pointOf(WorkerId worker, double position) const;

  /// What is painted, as shapes. There must be data.
  drawing::Drawing shapes() const;
  /// The stretch in view, with every worker's lane.
  drawing::Drawing exportShapes() const;

  QSize minimumSizeHint() const override;
  QSize sizeHint() const override { return minimumSizeHint(); }

 signals:
  void clicked(double position);
  /// By the user.
  void stretchChanged(double first, double last);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  bool viewportEvent(QEvent* event) override;

 private:
  drawing::LaneGeometry lanes() const;
  std::pair<double, double> wholeStretch() const;
  void adopt(Viewport changed);
  void zoomAround(double factor, double anchor);
  void arrange();
  QString tipAt(QPoint point) const;

  const Look* look_;
  std::shared_ptr<TimelineData> data_;
  std::unique_ptr<TimelineData> past_;
  std::optional<std::pair<double, double>> stretch_;  ///< None while it shows the whole run.
  std::optional<double> cursor_;
  double pressedAt_ = 0;
  double grabbed_ = 0;
  bool dragging_ = false;
};

/// Buttons that zoom a timeline out, in and to fit.
QWidget* makeZoomButtons(const std::function<TimelineView*()>& timeline);

}  // namespace locklab::ui
