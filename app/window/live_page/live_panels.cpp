#include "live_page/live_panels.hpp"

namespace locklab::ui {

LivePanels::LivePanels(const Look& look, ServerPicture::Objector objection)
    : look_(&look),
      overTime_(new DataPanel(look)),
      picture_(new DataPanel(look)),
      waits_(new WaitPlot(look)),
      workers_(new TextTable("workerTotals", look)),
      servers_(new ServerPicture(look, std::move(objection))),
      waitPanel_(captioned(tr("WAITS FOR THE LOCK, IN MS"), waits_)),
      workersPanel_(panelOf(column({workers_}))),
      serverPanel_(serverPanel(servers_)) {
  for (QWidget* part : std::initializer_list<QWidget*>{overTime_, picture_, waitPanel_,
                                                       workersPanel_, serverPanel_}) {
    part->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  }
  holding(
      this,
      row({{overTime_, 1}, {picture_, 1}, {waitPanel_, 1}, {workersPanel_, 1}, {serverPanel_, 2}}));
}

void LivePanels::begin(const std::shared_ptr<const TimelineData>& timeline) {
  run_ = timeline->run;
  overTime_->plot().setData(timeline);
  waits_->clear();
  workers_->fill({tr("Who"), tr("Acquired"), tr("Gave up"), tr("Retries")}, {38},
                 run_->settings.workers,
                 [this](int row, int column) { return workerCell(row, column); });
}

void LivePanels::present(bool withServers) {
  const Workload& workload = *run_->settings.workload;
  Picture picture = workload.draw(run_->settings, run_->scene.factCounts);
  const bool hasTiles = !picture.caption.empty() && !picture.withPlot;
  overTime_->present(
      {.caption =
           picture.withPlot
               ? picture.caption
               : tr("%1 over time").arg(qt(translation(workload.family.gauge.title))).toStdString(),
       .withPlot = true});
  waits_->update();
  workers_->refresh(run_->settings.workers);
  picture_->setVisible(hasTiles && !withServers);
  picture_->present(std::move(picture));
  waitPanel_->setVisible(workload.version.usesLock && !withServers);
  workersPanel_->setVisible(workload.version.usesLock && !hasTiles && !withServers);
  serverPanel_->setVisible(withServers);
  servers_->present(run_->scene, run_->settings.lease, false);
}

TableCell LivePanels::workerCell(int row, int column) const {
  const WorkerId worker = workerAt(row);
  if (column == 0 || row >= run_->settings.workers)
    return {qt(nameOf(worker)), look_->colorOf(worker)};
  const Totals& totals = run_->scene[worker].totals;
  return {qt(grouped(std::array{totals.won, totals.gaveUp, totals.retries}.at(column - 1)))};
}

}  // namespace locklab::ui
