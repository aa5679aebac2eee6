#include "support/browser.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>

namespace locklab::test {

using nlohmann::json;

std::optional<std::string> Browser::find() {
  if (const char* named = secure_getenv("LOCKLAB_TEST_BROWSER")) return named;
  const char* path = secure_getenv("PATH");
  for (const std::string_view folder : split(path != nullptr ? path : "", ':')) {
    for (const char* name : {"chromium", "google-chrome"}) {
      std::string program = std::filesystem::path(folder) / name;
      if (access(program.c_str(), X_OK) == 0) return program;
    }
  }
  return std::nullopt;
}

Browser::Browser(const std::string& program) {
  std::array<int, 2> ends{-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  socket_.emplace(ends[0], "make a socket pair");
  const Descriptor theirs(ends[1], "make a socket pair");
  Names arguments{program,
                  "--headless",
                  "--remote-debugging-pipe",
                  "--disable-gpu",
                  "--disable-quic",
                  "--no-first-run",
                  "--disable-background-networking",
                  "--disable-component-update",
                  "--disable-sync",
                  "--host-resolver-rules=MAP * ~NOTFOUND",
                  "--user-data-dir=" + profile_.path().string()};
  // Chromium will not start as root with its sandbox.
  if (geteuid() == 0) arguments.emplace_back("--no-sandbox");
  std::vector<char*> argv;
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  // It reads its orders from the first of these, and answers on the second.
  for (const int fd : {3, 4}) posix_spawn_file_actions_adddup2(&actions, theirs.get(), fd);
  posix_spawn_file_actions_addopen(&actions, 2, "/dev/null", O_WRONLY, 0);
  const int error = posix_spawnp(&pid_, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), program);
}

// It ends when its pipe does.
Browser::~Browser() {
  socket_.reset();
  waitpid(pid_, nullptr, 0);
}

json Browser::receive() {
  std::array<char, 65536> chunk{};
  while (unread_.find('\0') == std::string::npos) {
    const ssize_t count = socket_ ? read(socket_->get(), chunk.data(), chunk.size()) : 0;
    if (count <= 0) throw std::runtime_error("the browser has ended");
    unread_.append(chunk.data(), count);
  }
  const std::size_t end = unread_.find('\0');
  json message = json::parse(unread_.substr(0, end));
  unread_.erase(0, end + 1);
  const std::string event = message.value("method", "");
  if (event == "Page.loadEventFired") loaded_ = true;
  if (event == "Network.requestWillBeSent") requests.push_back(message["params"]["request"]["url"]);
  if (event == "Runtime.exceptionThrown" ||
      (event == "Log.entryAdded" && message["params"]["entry"]["level"] == "error"))
    errors.push_back(message.dump());
  return message;
}

json Browser::send(const std::string& method, const json& parameters) {
  if (session_.empty() && !method.starts_with("Target.")) {
    const json tab = send("Target.createTarget", {{"url", "about:blank"}});
    session_ = send("Target.attachToTarget",
                    {{"targetId", tab["targetId"]}, {"flatten", true}})["sessionId"];
    for (const char* domain : {"Page", "Network", "Runtime", "Log"})
      send(std::string(domain) + ".enable");
  }
  json order{{"id", ++lastId_}, {"method", method}, {"params", parameters}};
  if (!session_.empty()) order["sessionId"] = session_;
  if (!socket_ || !socket_->writeAll(order.dump() + '\0'))
    throw std::runtime_error("the browser has ended");
  json answer = receive();
  while (answer.value("id", 0) != lastId_) answer = receive();
  if (answer.contains("error") || answer["result"].contains("exceptionDetails"))
    throw std::runtime_error(order.dump() + " failed: " + answer.dump());
  return answer["result"];
}

json Browser::evaluate(const std::string& expression) {
  return send("Runtime.evaluate", {{"expression", expression},
                                   {"returnByValue", true},
                                   {"awaitPromise", true}})["result"]["value"];
}

void Browser::setScreen(int width, int height, bool phone) {
  send("Emulation.setDeviceMetricsOverride",
       {{"width", width}, {"height", height}, {"deviceScaleFactor", 1}, {"mobile", phone}});
  send("Emulation.setTouchEmulationEnabled", {{"enabled", phone}});
}

void Browser::open(const std::string& path) {
  send("Page.getFrameTree");
  loaded_ = false;
  send("Page.navigate", {{"url", "file://" + path}});
  while (!loaded_) receive();
}

void Browser::press(const std::string& key) {
  for (const char* type : {"rawKeyDown", "keyUp"})
    send("Input.dispatchKeyEvent", {{"type", type}, {"key", key}});
}

json Browser::middleOf(const std::string& selector) {
  return evaluate(fmt::format(R"((() => {{
      const element = [...document.querySelectorAll({})].find((each) => each.checkVisibility());
      element.scrollIntoView({{block: "center"}});
      const box = element.getBoundingClientRect();
      return {{x: box.x + box.width / 2, y: box.y + box.height / 2}};
    }})())",
                              json(selector).dump()));
}

void Browser::click(const std::string& selector) {
  json event = middleOf(selector);
  event.update({{"button", "left"}, {"clickCount", 1}});
  for (const char* type : {"mousePressed", "mouseReleased"}) {
    event["type"] = type;
    send("Input.dispatchMouseEvent", event);
  }
}

void Browser::tap(const std::string& selector) {
  const json point = middleOf(selector);
  evaluate("void (window.tapped = new Promise((done) => addEventListener('click', () => done())))");
  send("Input.dispatchTouchEvent", {{"type", "touchStart"}, {"touchPoints", json::array({point})}});
  send("Input.dispatchTouchEvent", {{"type", "touchEnd"}, {"touchPoints", json::array()}});
  evaluate("window.tapped");
}

std::string Browser::text(const std::string& selector) {
  return evaluate(fmt::format(R"([...document.querySelectorAll({})]
      .filter((each) => each.getClientRects().length > 0)
      .map((each) => each.innerText ?? each.textContent).join("|"))",
                              json(selector).dump()));
}

}  // namespace locklab::test
