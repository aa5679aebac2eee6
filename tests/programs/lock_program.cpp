// A program that the tests give to the lab as a lock. Its argument names what kind it is. It knows
// nothing of the lab but the protocol, and needs no runtime but C++.
#include <hiredis/hiredis.h>
#include <sys/random.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <fstream>
#include <iostream>
#include <map>
#include <memory>
#include <sstream>
#include <thread>
#include <utility>
#include <vector>

namespace {

using Words = std::vector<std::string>;
using Millis = std::chrono::milliseconds;
using Clock = std::chrono::steady_clock;

std::string variable(const std::string& name) {
  const char* value = secure_getenv(("LOCKLAB_" + name).c_str());
  return value != nullptr ? value : "";
}

Millis time(const std::string& name) {
  return Millis{std::stol(variable(name + "_MS"))};
}

class Redis {
 public:
  explicit Redis(const std::string& url = variable("REDIS_URL"))
      : port_(std::stoi(url.substr(url.rfind(':') + 1))) {}

  /// The reply's text; "nil", or "lost" if the connection broke.
  std::string ask(const Words& words) {
    if (!context_) context_.reset(redisConnect("127.0.0.1", port_));
    std::vector<const char*> pointers;
    for (const std::string& word : words) pointers.push_back(word.c_str());
    redisAppendCommandArgv(context_.get(), static_cast<int>(words.size()), pointers.data(),
                           nullptr);
    return read();
  }
  std::string readWithin(Millis limit) {
    if (!context_) return "lost";
    redisSetTimeout(context_.get(), {limit.count() / 1000, limit.count() % 1000 * 1000});
    return read();
  }

 private:
  std::string read() {
    void* raw = nullptr;
    if (redisGetReply(context_.get(), &raw) != REDIS_OK) {
      context_.reset();
      return "lost";
    }
    const std::unique_ptr<redisReply, void (*)(void*)> reply(static_cast<redisReply*>(raw),
                                                             freeReplyObject);
    if (reply->type == REDIS_REPLY_INTEGER) return std::to_string(reply->integer);
    if (reply->type == REDIS_REPLY_ARRAY) return "array";
    return reply->str != nullptr ? reply->str : "nil";
  }

  int port_;
  std::unique_ptr<redisContext, void (*)(redisContext*)> context_{nullptr, redisFree};
};

std::string ifMine(const std::string& lua) {
  return "if redis.call('GET', KEYS[1]) == ARGV[1] then " + lua + " return 1 end return 0";
}

constexpr auto deleteKey = "redis.call('DEL', KEYS[1])";

/// SET NX PX with retries, and a script that deletes the key if it is still its own.
class Lock {
 public:
  Lock() = default;
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  virtual ~Lock() = default;

  virtual bool acquire() {
    for (Millis left = time("WAIT"); !attempt(); pause()) {
      left -= time("RETRY");
      if (left < Millis{}) return false;
    }
    return true;
  }
  virtual void release() { redis.ask({"EVAL", ifMine(deleteKey), "1", key, token}); }

  std::string key;
  std::string token;

 protected:
  virtual bool attempt() { return set(redis); }
  virtual void pause() { std::this_thread::sleep_for(time("RETRY")); }
  bool set(Redis& server) const {
    return server.ask({"SET", key, token, "NX", "PX", lease}) == "OK";
  }

  Redis redis;
  const std::string lease = variable("LEASE_MS");
};

struct GetThenDel : Lock {
  void release() override {
    if (redis.ask({"GET", key}) == token) redis.ask({"DEL", key});
  }
};

/// Its holder keeps no key alive: others take the lock over once the deadline in it has passed.
struct Deadline : Lock {
  bool attempt() override {
    const auto now = std::chrono::system_clock::now().time_since_epoch() / Millis{1};
    constexpr auto lua =
        "if tonumber(redis.call('HGET', KEYS[1], 'until') or 0) >= tonumber(ARGV[2]) "
        "then return 0 end "
        "redis.call('HSET', KEYS[1], 'owner', ARGV[1], 'until', ARGV[2] + ARGV[3]) "
        "return 1";
    return redis.ask({"EVAL", lua, "1", key, token, std::to_string(now), lease}) == "1";
  }
  void release() override {
    redis.ask({"EVAL",
               std::string("if redis.call('HGET', KEYS[1], 'owner') == ARGV[1] then ") + deleteKey +
                   " end",
               "1", key, token});
  }
};

class Renewing : public Lock {
 public:
  explicit Renewing(std::string lua) : lua_(std::move(lua)) {}

  bool acquire() override {
    if (!Lock::acquire()) return false;
    renewer_ = std::jthread([this](const std::stop_token& stop) {
      std::mutex mutex;
      std::unique_lock lock(mutex);
      std::condition_variable_any never;
      while (!never.wait_for(lock, stop, time("LEASE") / 3, [&] { return stop.stop_requested(); }))
        own_.ask({"EVAL", lua_, "1", key, token, lease});
    });
    return true;
  }
  void release() override {
    renewer_ = {};
    Lock::release();
  }

 private:
  std::string lua_;
  Redis own_;
  std::jthread renewer_;
};

/// Waiters block on a list, onto which a release pushes.
class Popping : public Lock {
 public:
  explicit Popping(std::string signal) : signal_(std::move(signal)) {}

  void pause() override {
    redis.ask({"BLPOP", key + ":signal", std::to_string(std::stod(lease) / 1000)});
  }
  void release() override {
    redis.ask({"EVAL", ifMine(deleteKey + signal_), "2", key, key + ":signal", token, lease});
  }

 private:
  std::string signal_;
};

struct Subscribing : Lock {
  bool acquire() override {
    if (attempt()) return true;
    for (int round = 0; round < 3; ++round) {
      Redis subscriber;
      subscriber.ask({"SUBSCRIBE", key + ":free"});
      if (attempt()) return true;
      subscriber.readWithin(time("LEASE") + Millis{1});
    }
    return false;
  }
  void release() override {
    redis.ask({"EVAL",
               ifMine(std::string(deleteKey) + " redis.call('PUBLISH', KEYS[1] .. ':free', 1)"),
               "1", key, token});
  }
};

struct WithFunction : Lock {
  void release() override {
    while (redis.ask({"FCALL", "unlock", "1", key, token}).starts_with("ERR")) {
      redis.ask({"FUNCTION", "LOAD",
                 "#!lua name=locks\nredis.register_function('unlock', function(KEYS, ARGV) " +
                     ifMine(deleteKey) + " end)"});
    }
  }
};

/// It loads its script once, and ignores NOSCRIPT.
struct Preloading : Lock {
  void release() override { redis.ask({"EVALSHA", digest, "1", key, token}); }

  const std::string digest = redis.ask({"SCRIPT", "LOAD", ifMine(deleteKey)});
};

struct Semaphore : Lock {
  bool attempt() override {
    constexpr auto lua =
        "if redis.call('SCARD', KEYS[1]) >= tonumber(ARGV[2]) then return 0 end "
        "return redis.call('SADD', KEYS[1], ARGV[1])";
    return redis.ask({"EVAL", lua, "1", key, token, "2"}) == "1";
  }
  void release() override { redis.ask({"SREM", key, token}); }
};

struct Quorum : Lock {
  Quorum() {
    std::istringstream urls(variable("REDIS_URLS"));
    for (std::string url; std::getline(urls, url, ',');) servers.emplace_back(url);
  }
  bool attempt() override {
    const auto start = Clock::now();
    const auto granted = std::ranges::count_if(servers, [&](Redis& server) { return set(server); });
    if (2 * granted > std::ssize(servers) && Clock::now() - start < time("LEASE")) return true;
    release();
    return false;
  }
  void release() override {
    for (Redis& server : servers) server.ask({"EVAL", ifMine(deleteKey), "1", key, token});
  }

  std::vector<Redis> servers;
};

/// The lab answers getrandom, but not this.
struct Jittering : Lock {
  void pause() override {
    std::ifstream random("/dev/urandom");
    std::this_thread::sleep_for(Millis{1 + random.get()});
  }
};

/// Only its first release is unsafe.
struct UnsafeAtFirst : Lock {
  void release() override {
    if (!std::exchange(isFirst, false)) {
      Lock::release();
    } else if (redis.ask({"GET", key}) == token) {
      redis.ask({"DEL", key});
    }
  }

  bool isFirst = true;
};

std::unique_ptr<Lock> lockOfKind(const std::string& kind) {
  const std::string push =
      " redis.call('LPUSH', KEYS[2], 1) redis.call('PEXPIRE', KEYS[2], ARGV[2])";
  const std::string clear = " redis.call('DEL', KEYS[2])";
  if (kind == "get-then-del") return std::make_unique<GetThenDel>();
  if (kind == "deadline") return std::make_unique<Deadline>();
  if (kind == "renewing")
    return std::make_unique<Renewing>(ifMine("redis.call('PEXPIRE', KEYS[1], ARGV[2])"));
  if (kind == "renewing-any")
    return std::make_unique<Renewing>("redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])");
  if (kind == "popping") return std::make_unique<Popping>(clear + push);
  if (kind == "erasing") return std::make_unique<Popping>(push + clear);
  if (kind == "subscribing") return std::make_unique<Subscribing>();
  if (kind == "function") return std::make_unique<WithFunction>();
  if (kind == "preloading") return std::make_unique<Preloading>();
  if (kind == "semaphore") return std::make_unique<Semaphore>();
  if (kind == "quorum") return std::make_unique<Quorum>();
  if (kind == "jittering") return std::make_unique<Jittering>();
  if (kind == "unsafe-at-first") return std::make_unique<UnsafeAtFirst>();
  return std::make_unique<Lock>();
}

}  // namespace

int main(int argc, char** argv) {
  const std::string kind = argc > 1 ? argv[1] : "";
  const std::unique_ptr<Lock> lock = lockOfKind(kind);
  for (std::string verb; std::cin >> verb >> lock->key;) {
    if (verb == "release") {
      lock->release();
      std::cout << "released\n";
      continue;
    }
    std::uint64_t random = 0;
    if (getrandom(&random, sizeof random, 0) < 0) return 1;
    lock->token = std::to_string(random);
    std::cerr << "my token is " << lock->token << '\n';
    if (kind == "mute") lock->acquire();
    while (kind == "spinning") Clock::now();
    if (kind != "mute") std::cout << (lock->acquire() ? "acquired\n" : "failed\n");
  }
}
