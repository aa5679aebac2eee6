#include "redis/connection.hpp"

#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include "base/descriptor.hpp"
#include "base/language.hpp"
#include "redis/hiredis.hpp"

namespace locklab {
namespace {

constexpr timeval socketTimeout{Connection::patience.count(), 0};

Reply converted(const redisReply& raw) {
  const auto text = [&] { return std::string(raw.str, raw.len); };
  switch (raw.type) {
    case REDIS_REPLY_STRING:
      return {Reply::Kind::string, text()};
    case REDIS_REPLY_STATUS:
      return {Reply::Kind::status, text()};
    case REDIS_REPLY_ERROR:
      return {Reply::Kind::error, text()};
    case REDIS_REPLY_INTEGER:
      return Reply::ofNumber(raw.integer);
    case REDIS_REPLY_ARRAY: {
      Reply array{Reply::Kind::array};
      array.items.reserve(raw.elements);
      for (const redisReply* item : std::span(raw.element, raw.elements)) {
        array.items.push_back(converted(*item));
      }
      return array;
    }
    default:
      return {};
  }
}

redisContext* connectTo(const Endpoint& endpoint) {
  // Hundreds of workers need more descriptors than the usual soft limit.
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0 && files.rlim_cur < files.rlim_max) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
  return redisConnectWithTimeout(endpoint.host.c_str(), endpoint.port, socketTimeout);
}

Reply adopted(void* raw) {
  const std::unique_ptr<void, void (*)(void*)> owner(raw, freeReplyObject);
  return converted(*static_cast<const redisReply*>(raw));
}

}  // namespace

std::string withoutAddress(const std::string& error) {
  const bool redirects = error.starts_with("MOVED ") || error.starts_with("ASK ");
  return redirects && split(error, ' ').back().find(':') != std::string_view::npos
             ? error.substr(0, error.rfind(' ')) + " to another node"
             : error;
}

Connection::Connection(const Endpoint& endpoint) : context_(connectTo(endpoint), redisFree) {
  if (!context_) throw std::bad_alloc();
  if (context_->err != 0 || redisSetTimeout(context_.get(), socketTimeout) != REDIS_OK) {
    throw LabError(translated("cannot connect to Redis: {}", context_->errstr));
  }
  if (!endpoint.password.empty() || !endpoint.user.empty()) {
    const Reply reply =
        ask(endpoint.user.empty() ? Command("AUTH", endpoint.password)
                                  : Command("AUTH", endpoint.user, endpoint.password));
    if (reply.isError()) {
      // An "unknown command" error would quote the password back.
      const bool quotes = reply.text.find("with args") != std::string::npos;
      throw LabError(
          translated("Redis refused the user or password: {}",
                     quotes ? translated("it has no AUTH command") : printable(reply.text)));
    }
  }
  if (endpoint.database != 0) require(Command("SELECT", endpoint.database));
}

Reply Connection::ask(const Command& command) {
  send(command);
  return receive();
}

Reply Connection::require(const Command& command) {
  return accepted(command, ask(command));
}

std::vector<Reply> Connection::askAll(std::span<const Command> commands) {
  std::string bytes;
  for (const Command& command : commands) bytes += command.wire();
  write(bytes);
  std::vector<Reply> replies;
  replies.reserve(commands.size());
  while (replies.size() < commands.size()) replies.push_back(receive());
  return replies;
}

bool Connection::awaitInput(Millis time) {
  pollfd readable{context_->fd, POLLIN, 0};
  return poll(&readable, 1, static_cast<int>(std::min<Millis::rep>(time.count(), INT32_MAX))) > 0;
}

int Connection::descriptor() const {
  return context_->fd;
}

std::vector<Reply> Connection::requireAll(std::span<const Command> commands) {
  std::vector<Reply> replies = askAll(commands);
  for (std::size_t index = 0; index < replies.size(); ++index) {
    replies[index] = accepted(commands[index], std::move(replies[index]));
  }
  return replies;
}

std::vector<Reply> Connection::drain() {
  // Bounded, so that a busy server cannot keep the caller here.
  constexpr std::size_t mostReplies = 200'000;
  std::vector<Reply> replies;
  pollfd readable{context_->fd, POLLIN, 0};
  while (replies.size() < mostReplies) {
    void* raw = nullptr;
    if (redisGetReplyFromReader(context_.get(), &raw) != REDIS_OK) lost();
    if (raw != nullptr) {
      replies.push_back(adopted(raw));
    } else if (poll(&readable, 1, 0) <= 0) {
      break;
    } else if (redisBufferRead(context_.get()) != REDIS_OK) {
      lost();
    }
  }
  return replies;
}

// Written past hiredis, whose own writes raise SIGPIPE when the server has died.
void Connection::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::send(context_->fd, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (written < 0 && errno != EINTR) lost();
    if (written > 0) bytes.remove_prefix(written);
  }
}

Reply Connection::receive() {
  void* raw = nullptr;
  errno = 0;
  if (redisGetReply(context_.get(), &raw) != REDIS_OK) lost();
  return adopted(raw);
}

Reply Connection::accepted(const Command& command, Reply reply) const {
  if (!reply.isError()) return reply;
  if (reply.text.starts_with("NOAUTH")) {
    throw LabError(translated("Redis wants a password: give it in REDISCLI_AUTH, or in the URL"));
  }
  throw LabError(
      translated("Redis refused {}: {}", command.verb(), printable(withoutAddress(reply.text))));
}

void Connection::lost() const {
  if (errno == EAGAIN || errno == ETIMEDOUT) {
    throw LabError(
        translated("Redis gave no answer within {} s: it hangs, or it is running an endless script",
                   patience.count()));
  }
  throw LabError(translated("lost the connection to Redis: {}",
                            context_->err != 0 ? context_->errstr : systemError()));
}

}  // namespace locklab
