#include "common/look.hpp"

#include <QRegularExpression>
#include <algorithm>
#include <cmath>

#include "base/embedded.hpp"
#include "drawing/palette.hpp"

namespace locklab::ui {

namespace {

QColor colorOfInk(drawing::Ink ink, bool dark) {
  return drawing::colorOf(ink, dark ? drawing::Palette::dark : drawing::Palette::light);
}

}  // namespace

Colors Look::colorsFor(bool dark) {
  using drawing::Hue;
  return {.page = dark ? 0x14181F : 0xF3F5F8,
          .panel = colorOfInk({Hue::panel}, dark),
          .line = colorOfInk({Hue::line}, dark),
          .text = colorOfInk({Hue::text}, dark),
          .faint = colorOfInk({Hue::faint}, dark),
          .accent = colorOfInk({Hue::accent}, dark),
          .onAccent = dark ? 0x10151C : 0xFFFFFF,
          .bad = colorOfInk({Hue::bad}, dark),
          .good = dark ? 0x4CD0A0 : 0x0A7A52};
}

QColor Look::colorOf(WorkerId worker) const {
  return colorOfInk(drawing::Ink::of(worker), dark_);
}

QColor Look::tint(const QColor& color, double strength) const {
  const double share = dark_ ? strength * 1.3 : strength;
  const auto mixed = [&](int ink, int paper) { return qRound(ink * share + paper * (1 - share)); };
  const QColor& panel = colors_.panel;
  return {mixed(color.red(), panel.red()), mixed(color.green(), panel.green()),
          mixed(color.blue(), panel.blue())};
}

QFont Look::font(double size, bool bold) const {
  QFont result(QStringLiteral("Inter"));
  result.setStyleHint(QFont::SansSerif);
  result.setPixelSize(px(size));
  result.setWeight(bold ? QFont::DemiBold : QFont::Normal);
  return result;
}

QFont Look::mono(double size, bool bold) const {
  QFont result = font(size, bold);
  result.setFamilies({QStringLiteral("JetBrains Mono"), QStringLiteral("monospace")});
  // Without shaping there are no ligatures, so == looks like what a student would type.
  result.setStyleHint(QFont::Monospace, QFont::PreferNoShaping);
  return result;
}

QString Look::styleSheet() const {
  QString sheet = QString::fromUtf8(QByteArrayView(findEmbedded("assets/window.qss").value_or("")));
  const std::array<std::pair<const char*, QColor>, 14> names{
      {{"@accentTint", tint(colors_.accent, 0.11)},
       {"@badTint", tint(colors_.bad, 0.09)},
       {"@goodTint", tint(colors_.good, 0.09)},
       {"@badLine", tint(colors_.bad, 0.35)},
       {"@disabled", tint(colors_.faint, 0.45)},
       {"@page", colors_.page},
       {"@panel", colors_.panel},
       {"@line", colors_.line},
       {"@text", colors_.text},
       {"@faint", colors_.faint},
       {"@accent", colors_.accent},
       {"@onAccent", colors_.onAccent},
       {"@bad", colors_.bad},
       {"@good", colors_.good}}};
  for (const auto& [name, color] : names) sheet.replace(QLatin1String(name), color.name());
  const QRegularExpression size(QStringLiteral(R"((\d+)u\b)"));
  for (QRegularExpressionMatch match; (match = size.match(sheet)).hasMatch();) {
    sheet.replace(match.capturedStart(), match.capturedLength(),
                  QString::number(px(match.captured(1).toInt())) + "px");
  }
  return sheet;
}

QPalette Look::palette() const {
  QPalette result(colors_.panel, colors_.page);
  result.setColor(QPalette::Base, colors_.panel);
  for (const auto role :
       {QPalette::Text, QPalette::WindowText, QPalette::ButtonText, QPalette::ToolTipText}) {
    result.setColor(role, colors_.text);
    result.setColor(QPalette::Disabled, role, tint(colors_.faint, 0.45));
  }
  result.setColor(QPalette::PlaceholderText, colors_.faint);
  result.setColor(QPalette::Highlight, colors_.accent);
  result.setColor(QPalette::HighlightedText, colors_.onAccent);
  return result;
}

void Look::setDark(bool dark) {
  dark_ = dark;
  colors_ = colorsFor(dark);
  emit changed();
}

double Look::fittingScale() const {
  // The least in which the banner, some code and a timeline with its labels all fit.
  constexpr QSizeF least(900, 540);
  const double most = std::min(room_.width() / least.width(), room_.height() / least.height());
  return std::min(wantedScale_ + extraScale(), std::max(1.0, std::floor(most * 10) / 10));
}

void Look::setScale(double scale) {
  wantedScale_ = std::clamp(std::round(scale * 10) / 10, leastScale, mostScale);
  scale_ = fittingScale();
  emit changed();
}

void Look::stepScale(int direction) {
  setScale(scale_ - extraScale() + direction * 0.1);
}

void Look::setRoom(QSize room) {
  const std::pair before(scale_, isTight());
  room_ = room;
  scale_ = fittingScale();
  if (before != std::pair(scale_, isTight())) emit changed();
}

void Look::setPresenting(bool presenting) {
  presenting_ = presenting;
  setScale(wantedScale_);
}

void Look::setRevealsFuture(bool reveals) {
  revealsFuture_ = reveals;
  emit changed();
}

void Look::setLanguage(Language language) {
  language_ = language;
  emit changed();
}

}  // namespace locklab::ui
