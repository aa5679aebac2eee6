#include "step_page/redis_panel.hpp"

#include <QPainter>
#include <algorithm>

#include "common/widgets.hpp"
#include "story/redis_entries.hpp"

namespace locklab::ui {

RedisPanel::RedisPanel(const Look& look) : look_(&look) {
  setObjectName("redis");
}

void RedisPanel::present(const Moment& moment) {
  entries_.clear();
  for (const RedisEntry& entry : redisEntries(moment)) {
    entries_.push_back({qt(entry.name), qt(entry.value), qt(entry.remark),
                        entry.misDeleted ? look_->colors().bad : look_->colorOf(entry.writer),
                        entry.leaseLeft, entry.changed});
  }

  int height = 0;
  QStringList spoken;
  for (const Entry& entry : entries_) {
    height += heightOf(entry);
    spoken << QStringList{entry.name, entry.value, entry.remark}.join(' ').simplified();
  }
  setMinimumHeight(height);
  setAccessibleDescription(spoken.join('\n'));
  setToolTip(plainTip(accessibleDescription()));
  update();
}

int RedisPanel::heightOf(const Entry& entry) const {
  return look_->px((entry.name.isEmpty() ? 0 : 18) + (entry.leaseLeft ? 8 : 0) +
                   (entry.remark.isEmpty() ? 0 : 17));
}

void RedisPanel::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const Colors& colors = look_->colors();
  int top = 0;
  const auto nextLine = [&](int height) {
    return QRect(0, std::exchange(top, top + look_->px(height)), width(), look_->px(height));
  };
  const auto write = [&](const QRect& line, const QString& text, const QColor& color,
                         Qt::Alignment side, int room) {
    painter.setPen(color);
    painter.drawText(line, static_cast<int>(side | Qt::AlignVCenter),
                     painter.fontMetrics().elidedText(text, Qt::ElideRight, room));
  };
  for (const Entry& entry : entries_) {
    if (!entry.name.isEmpty()) {
      const QRect line = nextLine(18);
      if (entry.changed) painter.fillRect(line, look_->tint(entry.color));
      painter.setFont(look_->mono(12, entry.changed));
      const QString name = entry.changed ? "▸" + entry.name : entry.name;
      const int nameWidth =
          std::min(painter.fontMetrics().horizontalAdvance(name) + 2, width() * 2 / 3);
      write(line, name, colors.text, Qt::AlignLeft, nameWidth);
      painter.setFont(look_->mono(12, true));
      write(line, entry.value, entry.color, Qt::AlignRight, width() - nameWidth - look_->px(6));
    }
    if (entry.leaseLeft) {
      QRect bar = nextLine(8).adjusted(0, look_->px(2), 0, 0);
      painter.fillRect(bar, colors.line);
      bar.setWidth(qRound(bar.width() * *entry.leaseLeft));
      painter.fillRect(bar, entry.color);
    }
    painter.setFont(look_->font(12, entry.name.isEmpty()));
    if (!entry.remark.isEmpty())
      write(nextLine(17), entry.remark, entry.name.isEmpty() ? colors.text : colors.faint,
            Qt::AlignLeft, width());
  }
}

}  // namespace locklab::ui
