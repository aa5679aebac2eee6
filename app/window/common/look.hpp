#pragma once

#include <QColor>
#include <QFont>
#include <QObject>
#include <QPalette>

#include "model/ids.hpp"

namespace locklab::ui {

struct Colors {
  QColor page;
  QColor panel;
  QColor line;
  QColor text;
  QColor faint;
  QColor accent;
  QColor onAccent;
  QColor bad;
  QColor good;
};

/// The window's colours and scale. Every size in the window goes through `px`.
class Look : public QObject {
  Q_OBJECT

 public:
  static constexpr double leastScale = 0.7;
  static constexpr double mostScale = 2.5;

  const Colors& colors() const { return colors_; }
  /// Told apart with any common colour blindness, and never red, which is for violations.
  QColor colorOf(WorkerId worker) const;
  /// A colour thinned against the panel; opaque, and so quick to paint.
  QColor tint(const QColor& color, double strength = 0.14) const;

  int px(double size) const { return qRound(size * scale_); }
  QFont font(double size, bool bold = false) const;
  QFont mono(double size, bool bold = false) const;
  QString styleSheet() const;
  QPalette palette() const;

  bool isDark() const { return dark_; }
  void setDark(bool dark);
  double scale() const { return scale_; }
  void setScale(double scale);

 signals:
  void changed();

 private:
  static Colors colorsFor(bool dark);

  bool dark_ = false;
  double scale_ = 1;
  Colors colors_ = colorsFor(false);
};

}  // namespace locklab::ui
