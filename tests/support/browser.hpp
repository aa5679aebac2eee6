#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "base/descriptor.hpp"
#include "support/processes.hpp"

namespace locklab::test {

/// One tab of a headless Chromium, worked through its DevTools protocol on a pair of pipes. Keys,
/// clicks and taps arrive as a person's do. Whatever goes wrong is thrown.
class Browser {
 public:
  /// The one that LOCKLAB_TEST_BROWSER names, or else a Chromium or Chrome on the PATH.
  static std::optional<std::string> find();

  explicit Browser(const std::string& program);
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;
  ~Browser();

  nlohmann::json send(const std::string& method,
                      const nlohmann::json& parameters = nlohmann::json::object());
  nlohmann::json evaluate(const std::string& expression);

  void setScreen(int width, int height, bool phone);
  void open(const std::string& path);
  /// Named as in KeyboardEvent.key.
  void press(const std::string& key);
  /// On the middle of the first visible element that the CSS selector matches.
  void click(const std::string& selector);
  void tap(const std::string& selector);
  /// What a reader can see of the elements that the selector matches.
  std::string text(const std::string& selector = "body");

  /// The address of each request that the tab has made.
  Names requests;
  /// Each uncaught exception, and each error in its console.
  Names errors;

 private:
  nlohmann::json receive();
  nlohmann::json middleOf(const std::string& selector);

  ScratchFolder profile_;
  std::optional<Descriptor> socket_;
  pid_t pid_ = 0;
  std::string unread_;
  std::string session_;
  int lastId_ = 0;
  bool loaded_ = false;
};

}  // namespace locklab::test
