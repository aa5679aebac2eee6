#include "common/jobs.hpp"

#include "base/errors.hpp"
#include "base/text.hpp"

namespace locklab::ui {

void Jobs::Context::post(std::function<void()> action) const {
  const auto ifCurrent = [jobs = jobs_, generation = generation_, action = std::move(action)] {
    if (generation == jobs->generation_) action();
  };
  QMetaObject::invokeMethod(jobs_, ifCurrent, Qt::QueuedConnection);
}

Jobs::~Jobs() {
  abandon();
  pool_.waitForDone();
}

void Jobs::abandon() {
  stop();
  ++generation_;
  busy_ = false;
}

void Jobs::start(std::function<Outcome(const Context&)> work) {
  abandon();
  busy_ = true;
  stop_ = {};
  pool_.start(
      [this, work = std::move(work), context = Context(*this, generation_, stop_.get_token())] {
        Outcome outcome;
        try {
          outcome = work(context);
        } catch (const std::exception& error) {
          outcome = [this, why = QString::fromStdString(printable(causeOf(error)))] {
            emit failed(why);
          };
        }
        context.post([this, outcome = std::move(outcome)] {
          busy_ = false;
          outcome();
        });
      });
}

void Jobs::dispose(std::shared_ptr<const void> large) {
  pool_.start([last = std::move(large)]() mutable { last.reset(); });
}

}  // namespace locklab::ui
