#pragma once

#include <QWidget>

#include "common/look.hpp"
#include "story/moment.hpp"

namespace locklab::ui {

/// The keys as the servers hold them, beside what the workers believe.
class RedisPanel : public QWidget {
 public:
  explicit RedisPanel(const Look& look);

  void present(const Moment& moment);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  struct Entry {
    QString name;
    QString value;
    QString remark;
    QColor color;
    std::optional<double> leaseLeft;  ///< From 0 to 1.
    bool changed = false;
  };

  int heightOf(const Entry& entry) const;

  const Look* look_;
  std::vector<Entry> entries_;
};

}  // namespace locklab::ui
