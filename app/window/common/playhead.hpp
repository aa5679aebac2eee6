#pragma once

#include <QTimer>
#include <QWidget>

namespace locklab::ui {

/// A cursor over a run's steps, which can play by itself.
class Playhead : public QObject {
  Q_OBJECT

 public:
  Playhead();

  int position() const { return position_; }
  int length() const { return length_; }
  bool isPlaying() const { return timer_.isActive(); }
  bool hasNext() const { return position_ < length_ || beyond_ != Beyond::nothing; }

  /// What Next does at the last step.
  enum class Beyond : std::uint8_t { nothing, moreSteps, anotherLesson };
  /// What Back does at the first.
  enum class Before : std::uint8_t { nothing, anotherLesson };
  bool hasBack() const { return position_ > 0 || before_ != Before::nothing; }
  void reset(int length, int position, Beyond beyond = Beyond::nothing,
             Before before = Before::nothing);

  void moveTo(int position);
  void next();
  void back();
  void restart();
  void togglePlay();
  void pause();
  void setSpeed(double speed);

 signals:
  void changed();
  void wentBeyond();
  void wentBefore();

 private:
  void tick();

  QTimer timer_;
  int position_ = 0;
  int length_ = 0;
  Beyond beyond_ = Beyond::nothing;
  Before before_ = Before::nothing;
};

/// Restart, Back, Play and Next.
QWidget* makeTransport(Playhead& playhead);
/// A slider over the steps, and the speed of Play.
QWidget* makeScrubber(Playhead& playhead);

}  // namespace locklab::ui
