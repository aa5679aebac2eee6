#include "chart/timeline_view.hpp"

#include <QApplication>
#include <QKeyEvent>
#include <QScrollBar>
#include <QToolTip>
#include <cmath>

#include "common/widgets.hpp"
#include "story/wording.hpp"

namespace locklab::ui {
namespace {

using drawing::LaneGeometry;

constexpr double zoomStep = 1.6;

}  // namespace

TimelineView::TimelineView(const Look& look) : look_(&look) {
  setObjectName("timeline");
  setAccessibleName(tr("Timeline"));
  setFrameShape(QFrame::NoFrame);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  viewport()->setAttribute(Qt::WA_OpaquePaintEvent);
  connect(&look, &Look::changed, this, &TimelineView::arrange);
}

void TimelineView::setData(std::shared_ptr<TimelineData> timeline, bool keepZoom) {
  data_ = std::move(timeline);
  past_.reset();
  if (!keepZoom) stretch_.reset();
  // A long stepped run opens close enough to read.
  constexpr double readableSteps = 40;
  if (data_ && data_->isStepped() && !stretch_ && data_->end > 1.5 * readableSteps)
    stretch_ = {-0.5, readableSteps};
  cursor_.reset();
  arrange();
}

void TimelineView::catchUp() {
  if (data_) data_->catchUp();
}

void TimelineView::showOnly(std::optional<std::size_t> eventCount) {
  if (!data_ || !eventCount || *eventCount >= data_->laidOut()) {
    past_.reset();
  } else if (past_ && past_->laidOut() <= *eventCount) {
    past_->catchUp(*eventCount);
  } else {
    past_ = std::make_unique<TimelineData>(data_->run, std::vector<double>{}, 0, *eventCount);
  }
  viewport()->update();
}

void TimelineView::placeCursor(std::optional<double> position) {
  cursor_ = position;
  if (Viewport shown = view();
      position && stretch_ &&
      (*position < shown.first || *position > shown.last - shown.span() / 20)) {
    shown.pan(*position - shown.first - shown.span() / 3);
    showStretch(shown.first, shown.last);
  }
  viewport()->update();
}

void TimelineView::showStretch(double first, double last) {
  const auto [least, most] = wholeStretch();
  Viewport wanted{first, last};
  wanted.keepWithin(least, most);
  stretch_ = {wanted.first, wanted.last};
  if (last - first >= most - least) stretch_.reset();
  viewport()->update();
}

void TimelineView::revealWorker(WorkerId worker) {
  const LaneGeometry shown = lanes();
  const int lane = indexOf(worker) - shown.firstWorker;
  if (worker == WorkerId::nobody || (lane >= 0 && lane < shown.visibleWorkers)) return;
  verticalScrollBar()->setValue(indexOf(worker) - shown.visibleWorkers / 2);
}

void TimelineView::zoomBy(double factor) {
  const Viewport shown = view();
  const bool cursorInView = cursor_ && *cursor_ >= shown.first && *cursor_ <= shown.last;
  zoomAround(factor, cursorInView ? *cursor_ : shown.first + shown.span() / 2);
}

void TimelineView::fit() {
  const auto [least, most] = wholeStretch();
  adopt({least, most});
}

std::pair<double, double> TimelineView::wholeStretch() const {
  return data_ ? drawing::wholeStretch(data_->isStepped(), data_->end) : std::pair(0.0, 1.0);
}

Viewport TimelineView::view() const {
  const auto [first, last] = stretch_.value_or(wholeStretch());
  const double left = LaneGeometry::leftFor(mediumOf(*look_));
  return {first, last, left, std::max(1.0, viewport()->width() - left - 2)};
}

LaneGeometry TimelineView::lanes() const {
  return {mediumOf(*look_), static_cast<double>(viewport()->height()),
          data_ ? data_->run->settings.workers : 1, verticalScrollBar()->value()};
}

QPoint TimelineView::pointOf(WorkerId worker, double position) const {
  return QPointF(view().pixelOf(position), lanes().workerY(worker)).toPoint();
}

drawing::Drawing TimelineView::shapes() const {
  std::optional<drawing::Cursor> cursor;
  if (cursor_) cursor = {*cursor_, data_->isStepped() && !past_};
  return drawing::timeline(*shownData(), view(), lanes(), mediumOf(*look_), cursor);
}

drawing::Drawing TimelineView::exportShapes() const {
  const drawing::Medium medium = mediumOf(*look_);
  const int workers = data_->run->settings.workers;
  const LaneGeometry all(medium, LaneGeometry::heightFor(medium, workers, workers > 12 ? 16 : 46),
                         workers);
  std::optional<drawing::Cursor> cursor;
  if (cursor_ && *cursor_ > 0 && *cursor_ < data_->end) cursor = {*cursor_, data_->isStepped()};
  return drawing::timeline(*data_, view(), all, medium, cursor);
}

QSize TimelineView::minimumSizeHint() const {
  const int workers = data_ ? std::min(data_->run->settings.workers, 4) : 3;
  // A stepped run is followed by its labels, which need higher lanes.
  const int laneHeight = data_ && data_->isStepped() && look_->isTight() ? 27 : 19;
  return {look_->px(240), qRound(LaneGeometry::heightFor(mediumOf(*look_), workers, laneHeight))};
}

void TimelineView::adopt(Viewport changed) {
  showStretch(changed.first, changed.last);
  emit stretchChanged(view().first, view().last);
}

void TimelineView::zoomAround(double factor, double anchor) {
  if (!data_) return;
  Viewport changed = view();
  changed.zoom(factor, anchor, data_->isStepped() ? 4 : 0.02);
  adopt(changed);
}

void TimelineView::arrange() {
  const int visible = lanes().visibleWorkers;
  verticalScrollBar()->setRange(0, data_ ? data_->run->settings.workers - visible : 0);
  verticalScrollBar()->setPageStep(visible);
  updateGeometry();
  viewport()->update();
}

void TimelineView::resizeEvent(QResizeEvent* /*event*/) {
  arrange();
}

void TimelineView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(viewport());
  painter.fillRect(viewport()->rect(), look_->colors().panel);
  if (data_) paintShapes(painter, shapes(), *look_);
  if (hasFocus())
    painter.fillRect(0, viewport()->height() - 2, viewport()->width(), 2, look_->colors().accent);
}

void TimelineView::wheelEvent(QWheelEvent* event) {
  constexpr double notch = 120;
  const QPoint turned = event->angleDelta();
  if (event->position().x() < view().left) {
    QAbstractScrollArea::wheelEvent(event);
  } else if (turned.x() != 0 || event->modifiers().testFlag(Qt::ShiftModifier)) {
    Viewport changed = view();
    changed.pan(-(turned.x() + turned.y()) / notch * changed.span() / 10);
    adopt(changed);
  } else {
    zoomAround(std::pow(1.25, turned.y() / notch), view().positionAt(event->position().x()));
  }
}

void TimelineView::mousePressEvent(QMouseEvent* event) {
  pressedAt_ = event->position().x();
  grabbed_ = view().positionAt(pressedAt_);
  dragging_ = false;
}

void TimelineView::mouseMoveEvent(QMouseEvent* event) {
  if (!event->buttons().testFlag(Qt::LeftButton)) return;
  dragging_ =
      dragging_ || std::abs(event->position().x() - pressedAt_) > QApplication::startDragDistance();
  if (!dragging_) return;
  Viewport changed = view();
  changed.pan(grabbed_ - changed.positionAt(event->position().x()));
  adopt(changed);
}

void TimelineView::mouseReleaseEvent(QMouseEvent* event) {
  if (data_ && !dragging_ && event->button() == Qt::LeftButton && pressedAt_ >= view().left)
    emit clicked(grabbed_);
}

void TimelineView::keyPressEvent(QKeyEvent* event) {
  Viewport changed = view();
  switch (event->key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal:
      zoomBy(zoomStep);
      break;
    case Qt::Key_Minus:
      zoomBy(1 / zoomStep);
      break;
    case Qt::Key_0:
      fit();
      break;
    case Qt::Key_Left:
    case Qt::Key_Right:
      changed.pan(changed.span() / (event->key() == Qt::Key_Left ? -5 : 5));
      adopt(changed);
      break;
    default:
      QAbstractScrollArea::keyPressEvent(event);
  }
}

bool TimelineView::viewportEvent(QEvent* event) {
  const auto* help = event->type() == QEvent::ToolTip ? dynamic_cast<QHelpEvent*>(event) : nullptr;
  if (help == nullptr) return QAbstractScrollArea::viewportEvent(event);
  QToolTip::showText(help->globalPos(), plainTip(tipAt(help->pos())), this);
  return true;
}

QString TimelineView::tipAt(QPoint point) const {
  const WorkerId worker = lanes().workerAtY(point.y());
  if (!data_ || worker == WorkerId::nobody) return {};
  const Viewport shown = view();
  const auto& dots = shownData()->lanes[indexOf(worker)].dots;
  const double position = shown.positionAt(point.x());
  auto dot = std::ranges::lower_bound(dots, position, {}, &TimelineData::Dot::at);
  if (dot != dots.begin() && (dot == dots.end() || position - dot[-1].at < dot->at - position))
    --dot;
  if (dot == dots.end() || std::abs(shown.pixelOf(dot->at) - point.x()) > look_->px(14)) return {};
  const Event& event = data_->run->events[dot->event];
  const std::string what =
      event.exchange() != nullptr ? describeInFull(*event.exchange()) : describe(event);
  return tr("%1, at %2\n%3")
      .arg(qt(nameOf(worker)), qt(timeText(event.at)), qt(shortened(what, 2000)));
}

QWidget* makeZoomButtons(const std::function<TimelineView*()>& timeline) {
  QBoxLayout* buttons = row({}, 3);
  const auto add = [&](const char* name, const QString& text, const QString& tip, double factor) {
    QPushButton* button = makeButton(name, text, "small");
    button->setToolTip(tip);
    buttons->addWidget(button);
    QObject::connect(button, &QPushButton::clicked, button, [timeline, factor] {
      if (TimelineView* view = timeline()) factor > 0 ? view->zoomBy(factor) : view->fit();
    });
  };
  add("zoomOut", "−", TimelineView::tr("Zoom out; the wheel zooms too, and dragging pans"),
      1 / zoomStep);
  add("zoomIn", "+", TimelineView::tr("Zoom in; the wheel zooms too, and dragging pans"), zoomStep);
  add("fit", TimelineView::tr("Fit"), TimelineView::tr("Show the whole run"), 0);
  return holding(new QWidget, buttons);
}

}  // namespace locklab::ui
