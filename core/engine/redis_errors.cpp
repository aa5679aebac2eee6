#include "engine/redis_errors.hpp"

#include <algorithm>

#include "base/language.hpp"
#include "redis/command_traits.hpp"

namespace locklab {
namespace {

class ErrorText {
 public:
  explicit ErrorText(const Reply& error) : text_(lowered(error.text)) {}

  std::string_view code() const { return std::string_view(text_).substr(0, text_.find(' ')); }
  bool says(std::initializer_list<const char*> signs) const {
    return std::ranges::any_of(
        signs, [&](const char* sign) { return text_.find(sign) != std::string::npos; });
  }

 private:
  std::string text_;
};

bool isExplained(const Command& command, const ErrorText& error, ServerTrouble trouble) {
  if (trouble.scriptsDenied && error.code() == "noperm" &&
      (command.runsScript() || command.is("SCRIPT")))
    return true;
  return trouble.mayBeUnavailable &&
         (isAmong(error.code(),
                  {"MOVED", "ASK", "CROSSSLOT", "CLUSTERDOWN", "TRYAGAIN", "READONLY", "LOADING",
                   "MASTERDOWN", "NOREPLICAS", "UNBLOCKED", "EXECABORT"}) ||
          error.says({"cannot be used with replica"}));
}

/// It depends on what the keys hold, or on a transaction that was cut short.
bool dependsOnState(const Command& command, const ErrorText& error) {
  const bool counts = isAmong(command.verb(), {"INCR", "DECR", "INCRBY", "DECRBY", "HINCRBY"});
  const bool byNumber = command.words().size() < 3 || parseInteger(command.words().back());
  return error.code() != "err" ||
         (counts && byNumber && error.says({"not an integer", "would overflow"})) ||
         error.says({"no such key", "index out of range", "without multi", "inside multi",
                     "can not be nested"});
}

/// What is wrong with the command, in the lab's words; empty if it may only have failed this time.
std::string defectOf(const Command& command, const Reply& reply) {
  const ErrorText error(reply);
  const bool inScript = command.runsScript() && error.says({"script"});
  if (error.code() == "noperm" && !inScript) {
    return translated(
        "a lock may not use {} in the lab. It may read and write keys and run scripts, but not "
        "administer or block the server",
        command.verb());
  }
  if (error.says({"noperm", "acl failure", "can't run this command", "not allowed from script"})) {
    return translated(
        "the script calls a command that a lock may not use in the lab. It may read and write "
        "keys, but not administer or block the server");
  }
  if (error.says({"unknown redis command", "unknown command called from script"}))
    return translated("the script calls a command that this Redis does not have");
  if (error.says({"unknown command"}))
    return translated("this Redis has no command {}", command.verb());

  if (error.says({"error compiling script"}))
    return translated("the script is not valid Lua ({})", reply.text);
  if (error.code() == "oom")
    return translated("the lock has filled the server's memory ({})", reply.text);
  if (error.says({"user_script"}))
    return translated("the script has raised an error ({})", reply.text);
  // A script may also return an error of its own making, as its way to say no.
  const bool malformed = command.runsScript()
                             ? error.says({"wrong number of", "syntax error", "number of keys",
                                           "not an integer or out of range", "invalid expire time"})
                             : !dependsOnState(command, error);
  return malformed ? translated("the command is malformed ({})", reply.text) : "";
}

}  // namespace

void judgeReply(const Request& request, const Reply& reply, ServerTrouble trouble) {
  // An EXEC answers for each of its commands.
  for (const Reply& item : reply.items) judgeReply(request, item, trouble);
  if (!reply.isError() || request.errors == Request::Errors::areReplies) return;
  const Command& command = request.exchange.command;
  if (isExplained(command, ErrorText(reply), trouble)) return;
  // A built-in lock's commands are sound, so on someone's server the cause lies there.
  const bool inFile = request.site.file == nullptr && request.site.line > 0;
  std::string cause = defectOf(command, reply);
  if (request.errors == Request::Errors::endTheRun || (!inFile && !cause.empty()))
    cause = reply.text;
  if (cause.empty()) return;
  throw RefusedCommand(
      printable(inFile ? translated("Redis refused {} at line {} of the lock file: {}",
                                    command.verb(), request.site.line, cause)
                       : translated("Redis refused {}: {}", command.verb(), cause)));
}

}  // namespace locklab
