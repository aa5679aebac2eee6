#include "options.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "base/language.hpp"
#include "catalog/catalog.hpp"
#include "formats/course.hpp"
#include "formats/lock_file.hpp"
#include "formats/phrases.hpp"
#include "formats/setting_table.hpp"
#include "parser_words.hpp"
#include "programs.hpp"
#include "redis/command_traits.hpp"

namespace locklab::cli {
namespace {

using Use = NumberSetting::Use;

void addSetting(CLI::App& command, Options& options, const std::string& name,
                const std::string& meaning, const std::string& type,
                const std::string& group = translated("Settings")) {
  const auto keep = [&options, name](const std::string& value) { options.settings[name] = value; };
  command.add_option_function<std::string>("--" + name, keep, meaning)
      ->type_name(type)
      ->group(group);
}

void addNumberSettings(CLI::App& command, Options& options, Use use) {
  for (const NumberSetting& setting : numberSettings()) {
    if (setting.use != use) continue;
    addSetting(
        command, options, std::string(setting.name),
        fmt::format("{} [{}]", translation(setting.meaning), setting.get({})), "N",
        use == Use::workload ? translated("Settings of some workloads") : translated("Settings"));
  }
}

void addWholeNumber(CLI::App& command, const std::string& flag, const std::string& meaning,
                    std::int64_t least, std::int64_t most,
                    const std::function<void(std::int64_t)>& keep) {
  const auto read = [=](const std::string& text) {
    const auto number = parseInteger(trimmed(text));
    if (!number || *number < least || *number > most) {
      throw InputError(translated("{} must be a whole number from {} to {}, not '{}'", flag, least,
                                  grouped(most), text));
    }
    keep(*number);
  };
  command.add_option_function<std::string>(flag, read, meaning)->type_name("N");
}

void addList(CLI::App& command, const char* flag, Names& names, const std::string& meaning) {
  command.add_option(flag, names, meaning)
      ->delimiter(',')
      ->allow_extra_args(false)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

void addSeed(CLI::App& command, Options& options, const std::string& meaning) {
  addWholeNumber(command, "--seed", meaning, 0, INT64_MAX,
                 [&options](auto seed) { options.seed = seed; });
}

void addHandout(CLI::App& command, Options& options) {
  command.add_option("--html", options.html, translated("Save a handout that needs no network"))
      ->type_name("FILE");
}

void addExports(CLI::App& command, Options& options) {
  addHandout(command, options);
  command.add_option("--mermaid", options.mermaid, translated("Save a sequence diagram"))
      ->type_name("FILE");
  command.add_option("--csv", options.csv, translated("Save the events as a table"))
      ->type_name("FILE");
}

void addRunOptions(CLI::App& command, Options& options) {
  CLI::Option* live = command.add_flag("--live", options.live,
                                       translated("Run real threads against the wall clock"));
  command.add_flag("--step", options.step, translated("Step a scenario that was written for Live"))
      ->excludes(live);
  addSeed(command, options, translated("Draw the schedule and the random faults from this seed"));
  command
      .add_option_function<std::string>(
          "--redis", [&options](const std::string& url) { options.redisUrl = url; },
          translated(
              "Run Live on your own server: redis://user:@host:port/database, with the password in "
              "REDISCLI_AUTH"))
      ->type_name("URL");
  command
      .add_option("--fault", options.faults,
                  translated("Such as \"stall A for 300 ms before its DEL\"; may be repeated"))
      ->allow_extra_args(false)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->group(translated("Settings"));
  addNumberSettings(command, options, Use::randomFaults);
}

void addLimits(CLI::App& command, Options& options) {
  CheckControl& control = options.control;
  addWholeNumber(command, "--time-limit-s",
                 translated("Give up after this long [{}]", control.mostTime.count()), 1,
                 10'000'000,
                 [&control](auto time) { control.mostTime = std::chrono::seconds(time); });
  addWholeNumber(command, "--memory-limit-mb",
                 translated("Give up at this much memory [{}]", control.mostBytes / mebibyte), 1,
                 65'536, [&control](auto size) { control.mostBytes = size * mebibyte; });
}

void addProgram(CLI::App& command, Options& options) {
  command.add_option("--program", options.programs, translated("Your own program as the lock"))
      ->type_name("COMMAND")
      ->allow_extra_args(false)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  addWholeNumber(command, "--servers", translated("Independent servers for a program [1]"), 1,
                 mostLockServers,
                 [&options](auto servers) { options.servers = static_cast<int>(servers); });
}

CLI::App& addCommand(CLI::App& app, Options& options, Action action, const char* name,
                     const std::string& meaning) {
  CLI::App& command = *app.add_subcommand(name, meaning)->group(translated("Subcommands"));
  translateHelp(command);
  command.callback([&options, action] { options.action = action; });
  command.add_flag("--json", options.json, translated("Print one JSON object"));
  if (action == Action::list) return command;
  command
      .add_option("--redis-server", options.program.path, translated("The redis-server to start"))
      ->type_name("PATH");
  if (action != Action::course && action != Action::grade) addProgram(command, options);
  if (action == Action::replay || action == Action::course || action == Action::grade)
    return command;

  if (action != Action::matrix)
    command.add_option("scenario", options.subject, translated("A built-in name or a TOML file"));
  if (action == Action::compare || action == Action::matrix) {
    addList(command, "--locks", options.locks,
            translated("Names or lock files, with commas between"));
  } else {
    addSetting(command, options, "lock", translated("A built-in lock or a lock file [lua-release]"),
               "LOCK");
  }
  addSetting(command, options, "workload", translated("What the workers do; see list [counter]"),
             "NAME");
  addNumberSettings(command, options, Use::always);
  addNumberSettings(command, options, Use::workload);
  for (const ChoiceSetting& setting : choiceSettings()) {
    addSetting(command, options, std::string(setting.name),
               translated("{}: {} [{}]", translation(setting.meaning), listed(setting.words, "or"),
                          setting.words.front()),
               "WORD");
  }
  return command;
}

void addGradeOptions(CLI::App& command, Options& options) {
  command
      .add_option("assignment", options.subject,
                  translated("An assignment or a challenge: a built-in name or a TOML file"))
      ->required();
  command.add_option("folder", options.submissions, translated("The submissions"))->required();
  command.add_option("--csv", options.csv, translated("Save the grades as a table"))
      ->type_name("FILE");
  addWholeNumber(command, "--time-limit-s",
                 translated("Give up on a file after this long [{}]", options.timeForEach.count()),
                 1, 10'000'000,
                 [&options](auto time) { options.timeForEach = std::chrono::seconds(time); });
}

void addCommands(CLI::App& app, Options& options) {
  const std::string everyStep = translated("Print every step of a long run");
  addCommand(app, options, Action::list, "list",
             translated("List the locks, the workloads and the lessons"));

  CLI::App& run =
      addCommand(app, options, Action::run, "run", translated("Run one lock, stepped or live"));
  addRunOptions(run, options);
  run.add_option("--trace", options.trace, translated("Save the run as a trace"))
      ->type_name("FILE");
  run.add_flag("--all", options.everyStep, everyStep);

  CLI::App& check = addCommand(app, options, Action::check, "check",
                               translated("Explore every schedule within bounds"));
  addNumberSettings(check, options, Use::faultBudget);
  addLimits(check, options);
  addWholeNumber(check, "--sample", translated("Play this many random schedules instead"), 1,
                 1'000'000'000, [&options](auto samples) { options.samples = samples; });
  addSeed(check, options, translated("The seed for --sample"));
  check.add_option("--trace", options.trace, translated("Save a counterexample as a trace"))
      ->type_name("FILE");

  CLI::App& compare =
      addCommand(app, options, Action::compare, "compare",
                 translated("Run several locks, or versions of a workload, on one scenario"));
  addRunOptions(compare, options);
  addList(compare, "--workloads", options.workloads,
          translated("Versions of one workload, with commas between"));
  CLI::App& matrix = addCommand(app, options, Action::matrix, "matrix",
                                translated("Check locks against each adversary"));
  addLimits(matrix, options);
  matrix
      .add_option_function<std::string>(
          "--failing",
          [&options](const std::string& word) {
            options.failing = {
                static_cast<Failing>(choose("half of the matrix", word, {"workers", "servers"}))};
          },
          translated("Only one half: workers or servers"))
      ->type_name("WORD");

  CLI::App& replay = addCommand(app, options, Action::replay, "replay",
                                translated("Play a trace again on fresh servers"));
  replay.add_option("trace", options.subject, translated("A JSON trace"))->required();
  replay.add_flag("--all", options.everyStep, everyStep);

  CLI::App& course =
      addCommand(app, options, Action::course, "course",
                 translated("List a course's lessons, or save them all as one handout"));
  course.add_option("course", options.subject,
                    translated("A built-in name, a course file or a folder"));

  CLI::App& grade = addCommand(app, options, Action::grade, "grade",
                               translated("Mark a folder of homework, or one file"));
  addGradeOptions(grade, options);

  for (CLI::App* command : {&run, &check, &replay}) addExports(*command, options);
  for (CLI::App* command : {&run, &check, &compare, &matrix, &replay}) {
    addList(*command, "--allow", options.allowed,
            translated("Exit with 0 if only these invariants are broken and every other holds"));
  }
  for (CLI::App* command : {&compare, &matrix, &course}) addHandout(*command, options);
}

std::string whereUrlsGo() {
  return translated(
      "a server's URL goes after --redis, which only run and compare take; Step and Check need the "
      "lab's own servers");
}

/// Before any parsing, so that no message can quote it.
void refuseMisplacedUrl(const Names& arguments) {
  for (std::size_t index = 1; index < arguments.size(); ++index) {
    const std::string& word = arguments[index];
    std::error_code ignored;
    const bool isFile =
        word.find("://") == std::string::npos &&
        (std::filesystem::exists(word, ignored) ||
         isAmong(arguments[index - 1], {"--trace", "--html", "--csv", "--mermaid"}));
    const bool isCommand = arguments[index - 1] == "--program" || word.starts_with("--program=");
    if (looksLikeRedisUrl(word) && !isFile && !isCommand && arguments[index - 1] != "--redis" &&
        !word.starts_with("--redis="))
      throw InputError(whereUrlsGo());
  }
}

/// Names the nearest flag or command. Never repeats a value, which might be a URL with a password.
[[noreturn]] void refuseStray(const CLI::App& app, const std::string& stray) {
  const bool inCommand = !app.get_subcommands().empty();
  const CLI::App& scope = inCommand ? *app.get_subcommands().front() : app;
  Names known;
  if (stray.starts_with('-')) {
    for (const CLI::Option* option : scope.get_options()) {
      for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
    }
    if (stray == "--redis" || stray.starts_with("--redis=")) throw InputError(whereUrlsGo());
    throw InputError(unknownName(
        "option", stray.substr(0, stray.starts_with("--") ? stray.find('=') : 2), known));
  }
  if (inCommand)
    throw InputError(
        translated("{} was given one argument too many; see --help", scope.get_name()));
  for (const CLI::App* command : app.get_subcommands(nullptr)) known.push_back(command->get_name());
  throw InputError(unknownName("command", stray, known));
}

Scenario withFlags(Scenario changed, const Options& options) {
  if (!options.workloads.empty())
    changeWorkload(changed.settings, workloadNamed(options.workloads.front()));
  if (const auto given = options.settings.find("workload"); given != options.settings.end()) {
    changeWorkload(changed.settings, workloadNamed(given->second));
  }
  for (const auto& [name, value] : options.settings) {
    if (name == "lock") changed.settings.lock = findLock(value);
    for (const ChoiceSetting& setting : choiceSettings()) {
      if (setting.name == name) setting.set(changed.settings, value);
    }
    for (const NumberSetting& setting : numberSettings()) {
      if (setting.name == name) setting.setFromText(changed, value);
    }
  }
  if (!options.faults.empty()) changed.settings.faults.clear();
  for (const std::string& fault : options.faults)
    changed.settings.faults.push_back(parseFault(fault));
  return changed;
}

}  // namespace

std::optional<Options> parseOptions(const Names& arguments) {
  refuseMisplacedUrl(arguments);
  Options options;
  CLI::App app(translated("Runs Redis locks on a real Redis and shows where they break."),
               "locklab-cli");
  translateHelp(app);
  app.set_version_flag("--version", "Lock Lab " LOCKLAB_VERSION,
                       translated("Display program version information and exit"));
  // Only for the help: chooseLanguage has already taken it out of the arguments.
  app.add_option("--lang")
      ->description(
          translated("The language, in place of the locale's: {}", listed(languageTags(), "or")))
      ->type_name("LANGUAGE");
  app.footer(
      translated("Exit status: 0 all holds, 1 an invariant is broken, 2 bad input, 3 no verdict."));
  app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  app.allow_extras()->require_subcommand(0, 1);
  addCommands(app, options);
  try {
    app.parse(Names(arguments.rbegin(), std::prev(arguments.rend())));
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() != 0) throw InputError(refusalText(error));
    app.exit(error);
    return std::nullopt;
  }
  if (const Names strays = app.remaining(true); !strays.empty()) refuseStray(app, strays.front());
  if (app.get_subcommands().empty())
    throw InputError(
        translated("give a command: list, run, check, compare, matrix, replay, course or grade"));
  return options;
}

Scenario scenarioFrom(const Options& options) {
  Scenario scenario = options.subject.empty() ? Scenario{.settings = defaultSettings()}
                                              : findScenario(options.subject);
  Scenario changed = withFlags(scenario, options);
  applyProgram(options, changed.settings);
  if (options.settings.contains("lock")) requireLockIsTaken(*changed.settings.workload);
  resettle(scenario, changed.settings);
  scenario.budget = changed.budget;

  if (options.step && options.redisUrl)
    throw InputError(translated("--redis is for Live: Step needs the lab's own servers"));
  const bool live =
      options.live || options.redisUrl || (scenario.mode == Mode::live && !options.step);
  const bool reseeded = options.seed && options.seed != scenario.seed;
  if (live != (scenario.mode == Mode::live) || reseeded) scenario.adapt();
  scenario.mode = live ? Mode::live : Mode::step;
  if (reseeded) {
    scenario.seed = options.seed;
    scenario.schedule.clear();
  }
  return scenario;
}

}  // namespace locklab::cli
