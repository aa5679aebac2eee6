#pragma once

#include <coroutine>
#include <exception>
#include <source_location>
#include <type_traits>
#include <utility>

#include "model/event.hpp"

namespace locklab {

constexpr Site siteOf(const std::source_location& location) {
  return {location.file_name(), static_cast<int>(location.line())};
}

template <class T>
struct TaskResult {
  T value{};
  void return_value(T result) { value = std::move(result); }
};

template <>
struct TaskResult<void> {
  void return_void() {}
};

/// A coroutine that starts when it is awaited and then hands control back to its caller.
template <class T = void>
class [[nodiscard]] Task {
 public:
  struct promise_type : TaskResult<T> {
    std::coroutine_handle<> caller = std::noop_coroutine();
    std::exception_ptr thrown;
    Site origin;

    Task get_return_object(std::source_location where = std::source_location::current()) {
      origin = siteOf(where);
      return Task(Handle::from_promise(*this));
    }
    std::suspend_always initial_suspend() { return {}; }
    auto final_suspend() noexcept {
      struct BackToCaller : std::suspend_always {
        std::coroutine_handle<> await_suspend(Handle self) noexcept {
          return self.promise().caller;
        }
      };
      return BackToCaller{};
    }
    void unhandled_exception() { thrown = std::current_exception(); }
  };

  Task() = default;
  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;
  Task& operator=(Task&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Task() {
    if (handle_) handle_.destroy();
  }

  /// A line within the coroutine's own source.
  Site origin() const { return handle_.promise().origin; }
  std::coroutine_handle<> handle() const { return handle_; }

  bool await_ready() const { return false; }
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> caller) {
    handle_.promise().caller = caller;
    return handle_;
  }
  T await_resume() {
    if (handle_.promise().thrown) std::rethrow_exception(handle_.promise().thrown);
    if constexpr (!std::is_void_v<T>) return std::move(handle_.promise().value);
  }

 private:
  using Handle = std::coroutine_handle<promise_type>;
  explicit Task(Handle handle) : handle_(handle) {}

  Handle handle_;
};

}  // namespace locklab
