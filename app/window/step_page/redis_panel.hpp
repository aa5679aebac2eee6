#pragma once

#include <QCoreApplication>
#include <QWidget>

#include "common/look.hpp"
#include "step_page/moment.hpp"

namespace locklab::ui {

/// The keys as the servers hold them, beside what the workers believe.
class RedisPanel : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(RedisPanel)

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

  Entry entryFor(const KeyView& key, const Moment& moment) const;
  Entry entryForMissing(const std::string& name, const Moment& moment) const;
  void addEachServer(const Moment& moment);
  void markHoldLoss(const Moment& moment);
  void addBelief(const Scene& scene);
  int heightOf(const Entry& entry) const;

  const Look* look_;
  std::vector<Entry> entries_;
};

}  // namespace locklab::ui
