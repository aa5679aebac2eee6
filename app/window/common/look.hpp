#pragma once

#include <QColor>
#include <QFont>
#include <QObject>
#include <QPalette>
#include <QSize>

#include "model/ids.hpp"
#include "story/listing.hpp"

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

/// The window's colours, its scale and what it shows. Every size in the window goes through `px`.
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
  /// As it was asked for. Where the window has no room for that, a smaller one is used.
  double scale() const { return wantedScale_; }
  void setScale(double scale);
  /// By a tenth, from the scale that is in use.
  void stepScale(int direction);
  void setRoom(QSize room);
  /// There is no room for a code card for each worker, nor for what holds.
  bool isTight() const { return presenting_ || (scale_ > 1 && room_.height() < px(620)); }

  bool isPresenting() const { return presenting_; }
  void setPresenting(bool presenting);
  bool revealsFuture() const { return revealsFuture_; }
  void setRevealsFuture(bool reveals);
  Language language() const { return language_; }
  void setLanguage(Language language);

 signals:
  void changed();

 private:
  static Colors colorsFor(bool dark);
  double extraScale() const { return presenting_ ? 0.2 : 0; }
  double fittingScale() const;

  bool dark_ = false;
  bool presenting_ = false;
  bool revealsFuture_ = false;
  Language language_ = Language::java;
  double wantedScale_ = 1;
  double scale_ = 1;
  QSize room_;
  Colors colors_ = colorsFor(false);
};

}  // namespace locklab::ui
