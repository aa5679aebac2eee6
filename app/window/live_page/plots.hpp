#pragma once

#include <QCoreApplication>
#include <QWidget>

#include "common/look.hpp"
#include "timeline/timeline_data.hpp"

namespace locklab::ui {

/// The counter against its acknowledged writes, over time. A gap between them is lost updates.
class CounterPlot : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(CounterPlot)

 public:
  explicit CounterPlot(const Look& look) : look_(&look) {}
  void setData(std::shared_ptr<const TimelineData> timeline) { data_ = std::move(timeline); }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  const Look* look_;
  std::shared_ptr<const TimelineData> data_;
};

/// How long the workers waited for the lock, as a count for each power of ten.
class WaitPlot : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(WaitPlot)

 public:
  explicit WaitPlot(const Look& look) : look_(&look) {}
  void clear() { counts_ = {}; }
  void add(Instant wait);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  const Look* look_;
  std::array<std::int64_t, 5> counts_{};
};

}  // namespace locklab::ui
