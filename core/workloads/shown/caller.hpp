#pragma once

#include "code/critical_section.hpp"

namespace locklab {

/// The ways in which an application uses
/// a lock. C++ has no finally: a catch
/// and the statement after it make one.
struct Caller : CriticalSection {
  using CriticalSection::CriticalSection;

  Task<> unlockInFinally() {
    bool won = co_await acquire();
    if (won) {
      try {
        co_await work();
      } catch (const WorkError&) {
        noteError();
      }
      co_await release();
    }
  }

  Task<> unlockAfterWork() {
    bool won = co_await acquire();
    if (won) {
      co_await work();
      co_await release();
    }
  }

  Task<> unlockAlways() {
    try {
      bool won = co_await acquire();
      if (won) co_await work();
    } catch (const WorkError&) {
      noteError();
    }
    co_await release();
  }

  Task<> neverUnlock() {
    bool won = co_await acquire();
    if (won) co_await work();
  }
};

}  // namespace locklab
