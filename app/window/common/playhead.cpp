#include "common/playhead.hpp"

#include <QComboBox>
#include <QSlider>
#include <algorithm>

#include "common/widgets.hpp"

namespace locklab::ui {

Playhead::Playhead() {
  setSpeed(1);
  connect(&timer_, &QTimer::timeout, this, &Playhead::tick);
}

void Playhead::reset(int length, int position, Beyond beyond, Before before) {
  before_ = before;
  length_ = length;
  position_ = position;
  beyond_ = beyond;
  emit changed();
}

void Playhead::moveTo(int position) {
  position = std::clamp(position, 0, length_);
  if (std::exchange(position_, position) != position) emit changed();
}

void Playhead::next() {
  if (position_ < length_) {
    moveTo(position_ + 1);
  } else if (hasNext()) {
    emit wentBeyond();
  }
}

void Playhead::back() {
  pause();
  if (position_ > 0) {
    moveTo(position_ - 1);
  } else if (hasBack()) {
    emit wentBefore();
  }
}

void Playhead::restart() {
  pause();
  moveTo(0);
}

void Playhead::togglePlay() {
  if (isPlaying()) {
    pause();
    return;
  }
  if (position_ == length_ && beyond_ != Beyond::moreSteps) position_ = 0;
  timer_.start();
  emit changed();
}

void Playhead::pause() {
  if (!isPlaying()) return;
  timer_.stop();
  emit changed();
}

void Playhead::setSpeed(double speed) {
  constexpr double readingTimeMs = 1600;
  timer_.setInterval(qRound(readingTimeMs / speed));
}

void Playhead::tick() {
  const auto atEnd = [&] { return position_ == length_ && beyond_ != Beyond::moreSteps; };
  if (!atEnd()) next();
  if (atEnd()) pause();
}

QWidget* makeTransport(Playhead& playhead) {
  QPushButton* restart = makeButton("restart", Playhead::tr("Restart"));
  QPushButton* back = makeButton("back", Playhead::tr("Back"));
  QPushButton* play = makeButton("play", Playhead::tr("Play"));
  QPushButton* next = makeButton("next", Playhead::tr("Next"), "primary");
  QObject::connect(restart, &QPushButton::clicked, &playhead, &Playhead::restart);
  QObject::connect(back, &QPushButton::clicked, &playhead, &Playhead::back);
  QObject::connect(play, &QPushButton::clicked, &playhead, &Playhead::togglePlay);
  QObject::connect(next, &QPushButton::clicked, &playhead, &Playhead::next);
  back->setToolTip(Playhead::tr("Page Up"));
  next->setToolTip(Playhead::tr("Page Down"));
  QObject::connect(&playhead, &Playhead::changed, next, [=, &playhead] {
    restart->setEnabled(playhead.position() > 0);
    back->setEnabled(playhead.hasBack());
    play->setEnabled(playhead.length() > 0 || playhead.hasNext());
    play->setText(playhead.isPlaying() ? Playhead::tr("Pause") : Playhead::tr("Play"));
    // The first lesson opens with the keyboard on Next, so that Space goes through it.
    const bool firstUse =
        playhead.hasNext() && !next->property("used").toBool() && next->isVisible();
    next->setEnabled(playhead.hasNext());
    if (firstUse) {
      next->setProperty("used", true);
      next->setFocus();
    }
  });
  return holding(new QWidget, row({restart, back, play, next}, 6));
}

QWidget* makeScrubber(Playhead& playhead) {
  auto* slider = new QSlider(Qt::Horizontal);
  slider->setObjectName("scrubber");
  slider->setAccessibleName(Playhead::tr("Step"));
  QObject::connect(slider, &QSlider::valueChanged, &playhead, &Playhead::moveTo);
  QObject::connect(&playhead, &Playhead::changed, slider, [slider, &playhead] {
    const QSignalBlocker quiet(slider);
    slider->setRange(0, playhead.length());
    slider->setValue(playhead.position());
  });
  auto* speed = new QComboBox;
  speed->setObjectName("speed");
  speed->setToolTip(Playhead::tr("The speed of Play"));
  for (const double factor : {0.5, 1.0, 2.0, 4.0, 16.0})
    speed->addItem(Playhead::tr("%1× speed").arg(factor), factor);
  speed->setCurrentIndex(1);
  QObject::connect(speed, &QComboBox::currentIndexChanged, &playhead,
                   [speed, &playhead] { playhead.setSpeed(speed->currentData().toDouble()); });
  return holding(new QWidget, row({{slider, 1}, speed}));
}

}  // namespace locklab::ui
