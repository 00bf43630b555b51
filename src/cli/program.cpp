#include "program.h"

#include <csignal>
#include <filesystem>

#include "commands.h"
#include "reconcile/core/parallel.h"
#include "terminal.h"

namespace reconcile::cli {
namespace {

enum ExitStatus { success = 0, failure = 1, bad_usage = 2 };

constexpr std::string_view version = "reconcile " RECONCILE_VERSION "\n";
void print(std::string_view text) { write_file(std::string(standard_stream), text); }

std::string overview() {
  std::string text =
      "reconcile finds which phrases in an English text refer to the same thing.\n\n"
      "Usage: reconcile COMMAND [OPTIONS]\n\nCommands:\n";
  for (const Command& command : commands()) text += fmt::format("  {:<9}{}\n", command.name, command.summary);
  return text + "\n'reconcile COMMAND --help' gives a command's options and examples.\n";
}

void run_command(const Command& command, const std::vector<std::string>& words) {
  const Arguments arguments(command.flags, words);
  if (arguments.has("version")) return print(version);
  if (arguments.has("help")) {
    return print(
        fmt::format("Usage: {}\n\n{}\nExamples:\n{}", command.usage, describe_flags(command.flags), command.examples));
  }
  log_to_terminal(arguments.has("quiet")     ? log::Level::warning
                  : arguments.has("verbose") ? log::Level::debug
                                             : log::Level::info);
  if (const std::optional<int> threads = arguments.integer("threads", 1)) limit_threads(*threads);
  command.run(arguments);
}

void dispatch(std::vector<std::string> words, std::string& help_command) {
  // -q and -v may come before the command.
  const auto verb = std::ranges::find_if(
      words, [](const std::string& word) { return !is_any(word, "-q", "-v", "--quiet", "--verbose"); });
  if (verb == words.end()) throw UsageError("no command given\n\n" + overview());
  const std::string name = *verb;
  words.erase(verb);
  if (name == "--version") return print(version);
  if (is_any(name, "--help", "-h", "help")) return print(overview());
  std::vector<std::string_view> names;
  for (const Command& command : commands()) {
    names.push_back(command.name);
    if (command.name != name) continue;
    help_command += " " + name;
    return run_command(command, words);
  }
  throw UsageError(fmt::format("{} is not a command; the choices are {}", excerpt(name), join(names, ", ")));
}

void clean_up_and_stop(int signal) {
  Output::abandon_current();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

int run_program(int argc, char** argv) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU, SIGABRT}) {
    if (std::signal(signal, clean_up_and_stop) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  // A closed pipe ends the run quietly, even under a parent that ignores the signal.
  std::signal(SIGPIPE, clean_up_and_stop);
  // A write past the limit on file sizes then fails as on a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  std::string help_command = "reconcile";
  try {
    dispatch({argv + 1, argv + argc}, help_command);
    return success;
  } catch (const UsageError& error) {
    print_error(std::string(error.what()) + "\n  hint: see '" + help_command + " --help'");
    return bad_usage;
  } catch (const std::bad_alloc&) {
    print_error(
        "out of memory\n  hint: a document takes about 90 bytes for each byte of its text; split the longest, or give "
        "--threads 1 so that fewer are held at once");
    return failure;
  } catch (const std::filesystem::filesystem_error& error) {
    print_error(error.path1().string() + ": " + error.code().message() +
                "\n  hint: check the path and its permissions");
    return failure;
  } catch (const std::exception& error) {
    print_error(error.what());
    return failure;
  }
}

}  // namespace reconcile::cli
