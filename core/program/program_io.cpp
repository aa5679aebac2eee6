#include "program/program_io.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <algorithm>

#include "base/language.hpp"

namespace locklab {
namespace {

constexpr std::size_t longestLine = 4096;
constexpr std::size_t mostLinesKept = 12;

Names variablesFor(ProgramSettings settings, const Names& urls) {
  return {"LOCKLAB_REDIS_URL=" + urls.front(),
          "LOCKLAB_REDIS_URLS=" + joined(urls, ","),
          fmt::format("LOCKLAB_LEASE_MS={}", settings.lease.count()),
          fmt::format("LOCKLAB_RETRY_MS={}", settings.retry.count()),
          fmt::format("LOCKLAB_WAIT_MS={}", settings.wait.count()),
          fmt::format("LOCKLAB_PERMITS={}", settings.permits),
          "PYTHONUNBUFFERED=1"};
}

/// The request that a line answers, or empty if it is for the log.
std::string_view requestAnsweredBy(std::string_view line) {
  constexpr std::string_view withFence = "acquired ";
  if (line == "acquired" || line == "failed" ||
      (line.starts_with(withFence) && parseInteger(line.substr(withFence.size()))))
    return "acquire";
  return line == "released" ? "release" : "";
}

}  // namespace

ProgramIo::ProgramIo(const ProgramPlan& plan, ProgramSettings settings, RehearsalServer& server)
    : proxy_(server, plan.servers),
      command_(plan.command, variablesFor(settings, proxy_.urls()),
               {input_.reading.get(), output_.writing.get(), errors_.writing.get()}) {
  for (const Descriptor* ours : {&input_.writing, &output_.reading, &errors_.reading})
    fcntl(ours->get(), F_SETFL, O_NONBLOCK);
}

// The reading end of its input stays open, so that a write to a dead process raises no SIGPIPE.
void ProgramIo::started() {
  output_.writing.close();
  errors_.writing.close();
}

bool ProgramIo::receive() {
  const bool logged = readLines(errors_.reading, partialErrors_, false);
  const bool printed = readLines(output_.reading, partialOutput_, true);
  try {
    return proxy_.receive() || logged || printed;
  } catch (const std::runtime_error& error) {
    fail(translated("the lab cannot serve the program: {}", error.what()));
  }
}

bool ProgramIo::readLines(Descriptor& stream, std::string& partial, bool mayAnswer) {
  std::array<char, longestLine> bytes;  // NOLINT(*-member-init): read fills it
  const ssize_t size = read(stream.get(), bytes.data(), bytes.size());
  if (size < 0) return false;
  partial.append(bytes.data(), size);
  if (size == 0) stream.close();
  if (size == 0 || (partial.size() > longestLine && partial.find('\n') == std::string::npos))
    partial += '\n';
  const std::string text = std::exchange(partial, {});
  std::vector<std::string_view> lines = split(text, '\n');
  partial = lines.back();
  lines.pop_back();
  for (const std::string_view line : lines) takeLine(trimmed(line), mayAnswer);
  return true;
}

void ProgramIo::takeLine(std::string_view line, bool mayAnswer) {
  const std::string_view request = mayAnswer ? requestAnsweredBy(line) : "";
  if (request.empty()) {
    if (line.empty()) return;
    if (untaken_.log.size() < mostLinesKept) untaken_.log.emplace_back(line);
    lastOfLog_.emplace_back(line);
    if (lastOfLog_.size() > mostLinesKept) lastOfLog_.pop_front();
    return;
  }
  if (unanswered_.empty())
    fail(translated("the program printed \"{}\" when it had not been asked anything", line));
  if (!unanswered_.starts_with(request))
    fail(translated(R"(the program answered "{}" to "{}")", line, unanswered_));
  unanswered_.clear();
  untaken_.answers.emplace_back(line);
}

void ProgramIo::wait(Instant longest) const {
  std::vector<pollfd> descriptors{{output_.reading.get(), POLLIN}, {errors_.reading.get(), POLLIN}};
  proxy_.addDescriptors(descriptors);
  constexpr std::chrono::seconds second{1};
  const timespec timeout{longest / second, (longest % second).count()};
  ppoll(descriptors.data(), descriptors.size(), &timeout, nullptr);
}

void ProgramIo::beginWorker() {
  tokens_ = {};
  proxy_.restartNumbers();
}

void ProgramIo::give(const ProgramInput& input) {
  switch (input.kind) {
    case ProgramInput::Kind::line:
      unanswered_ = input.content.text;
      input_.writing.writeAll(unanswered_ + "\n");
      break;
    case ProgramInput::Kind::reply:
      proxy_.reply(input.command, tokens_.withRealTokens(input.content));
      break;
    case ProgramInput::Kind::message:
      proxy_.deliver(tokens_.withRealTokens(input.content));
      break;
    case ProgramInput::Kind::time:
      break;
  }
}

ProgramOutput ProgramIo::takeOutput(const TokenPlaces& places) {
  ProgramOutput output = std::exchange(untaken_, {});
  proxy_.report(output);
  for (SentCommand& sent : output.commands)
    sent.command = tokens_.withPlaceholders(sent.command, places);
  for (std::string& line : output.log) line = tokens_.withPlaceholders(std::move(line));
  return output;
}

void ProgramIo::fail(const std::string& why) const {
  constexpr std::size_t widest = 160;
  Names lines(lastOfLog_.begin(), lastOfLog_.end());
  for (const std::string& partial : {partialErrors_, partialOutput_}) {
    if (!partial.empty()) lines.push_back(partial);
  }
  for (std::string& line : lines) line = shortened(printable(line), widest);
  const std::string log = joined(lines, " | ");
  throw ProgramError(log.empty() ? translated("{}. Its log is empty", why)
                                 : translated("{}. The end of its log: {}", why, log));
}

void ProgramIo::failForNoAnswer() const {
  if (!proxy_.wasReached()) {
    fail(translated(
        "the program never connected to the server that LOCKLAB_REDIS_URL names. It must read "
        "\"acquire KEY\" from its standard input, and take the lock there"));
  }
  fail(translated(
      "the program waits for ever, and has not answered \"{}\". It must print \"acquired\", "
      "\"failed\" or \"released\" on a line of its own, and flush its output",
      unanswered_));
}

}  // namespace locklab
