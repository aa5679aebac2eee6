#include "program/handshakes.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "redis/command_traits.hpp"

namespace locklab {
namespace {

/// In a reply that lists names and values in turn.
Reply* valueIn(Reply& pairs, std::string_view name) {
  const auto found = std::ranges::find(pairs.items, name, &Reply::text);
  return pairs.items.end() - found < 2 ? nullptr : &*std::next(found);
}

/// The library runs as a script whose `redis` also takes registrations, and then calls one.
std::string scriptThatCalls(std::string_view function, std::string_view library) {
  return fmt::format(
      "-- {0}\n"
      "local registered = {{}}\n"
      "local redis = setmetatable({{register_function = function(name, callback)\n"
      "  if type(name) == 'table' then name, callback = name.function_name, name.callback end\n"
      "  registered[name] = callback\n"
      "end}}, {{__index = redis}})\n"
      ";(function(){1}\nend)()\n"
      "return registered['{0}'](KEYS, ARGV)",
      function, library.substr(std::min(library.find('\n'), library.size())));
}

}  // namespace

std::variant<Reply, Command> Handshakes::sort(const Command& command, Protocol& protocol) {
  const auto views = command.words();
  const Names words(views.begin(), views.end());
  const std::string_view verb = command.verb();
  if (command.is("HELLO")) return hello(words, protocol);
  // These concern the connection, and that ends here.
  if (command.is("CLIENT") && words.size() == 2 && isAmong(words[1], {"ID", "INFO", "GETNAME"}))
    return server_->answerHandshake(command);
  if (isAmong(verb, {"AUTH", "CLIENT", "SELECT", "QUIT", "READWRITE"}))
    return Reply{Reply::Kind::status, "OK"};
  if (isAmong(verb, {"PING", "ECHO", "INFO", "COMMAND", "ROLE"}))
    return server_->answerHandshake(command);
  if (isAmong(verb, {"SCRIPT", "FUNCTION"})) return manageScripts(words);
  if (words.size() < 2) return command;
  if (isAmong(verb, {"EVAL", "EVAL_RO", "EVALSHA", "EVALSHA_RO"})) return callScript(words);
  if (isAmong(verb, {"FCALL", "FCALL_RO"})) return callFunction(words);
  return command;
}

void Handshakes::forgetScripts() {
  scripts_.clear();
  functions_.clear();
}

Reply Handshakes::hello(const Names& words, Protocol& protocol) {
  if (words.size() > 1 && !isAmong(words[1], {"2", "3"}))
    return server_->answerHandshake(Command("HELLO", "0"));
  if (words.size() > 1) protocol = words[1] == "3" ? Protocol::resp3 : Protocol::resp2;
  Reply reply = server_->answerHandshake(Command("HELLO", "2"));
  if (Reply* version = valueIn(reply, "proto"))
    *version = Reply::ofNumber(protocol == Protocol::resp3 ? 3 : 2);
  return reply;
}

std::variant<Reply, Command> Handshakes::callScript(Names words) {
  if (isAmong(words[0], {"EVAL", "EVAL_RO"})) {
    loadScript(words[1]);
  } else if (const auto known = scripts_.find(lowered(words[1])); known != scripts_.end()) {
    words[1] = known->second;
  } else {
    return server_->answerHandshake(Command("EVALSHA", std::string(40, '0'), "0"));
  }
  words[0] = "EVAL";
  return Command::fromWords(words);
}

std::variant<Reply, Command> Handshakes::callFunction(Names words) {
  const auto known = functions_.find(words[1]);
  if (known == functions_.end()) return server_->answerHandshake(Command("FCALL", "-", "0"));
  words[0] = "EVAL";
  words[1] = scriptThatCalls(known->first, known->second);
  return Command::fromWords(words);
}

Reply Handshakes::manageScripts(const Names& words) {
  const bool ofScript = sameIgnoringCase(words[0], "SCRIPT");
  if (words.size() > 2 && sameIgnoringCase(words[1], "LOAD"))
    return ofScript ? loadScript(words.back()) : loadLibrary(words.back());
  if (ofScript && words.size() > 2 && sameIgnoringCase(words[1], "EXISTS")) {
    Reply found{Reply::Kind::array};
    for (const std::string& digest : std::span(words).subspan(2))
      found.items.push_back(Reply::ofNumber(scripts_.contains(lowered(digest)) ? 1 : 0));
    return found;
  }
  // A worker has no right to the others, and gets the server's refusal.
  return server_->ask(ServerId::lock, Command::fromWords(words));
}

Reply Handshakes::loadScript(const std::string& lua) {
  Reply digest = server_->answerHandshake(Command("SCRIPT", "LOAD", lua));
  if (!digest.isError()) scripts_[digest.text] = lua;
  return digest;
}

Reply Handshakes::loadLibrary(const std::string& lua) {
  Reply name = server_->answerHandshake(Command("FUNCTION", "LOAD", "REPLACE", lua));
  if (name.isError()) return name;
  Reply libraries = server_->answerHandshake(Command("FUNCTION", "LIST", "LIBRARYNAME", name.text));
  for (Reply& library : libraries.items) {
    Reply* functions = valueIn(library, "functions");
    for (Reply& function : functions != nullptr ? functions->items : library.items) {
      if (const Reply* own = valueIn(function, "name")) functions_[own->text] = lua;
    }
  }
  return name;
}

}  // namespace locklab
