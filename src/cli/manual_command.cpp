#include "commands.h"
#include "reconcile/pairwise/features.h"

namespace reconcile::cli {
namespace {

std::vector<std::string> spellings(const Flag& flag) {
  const std::string name = flag.name;
  const std::size_t comma = name.find(',');
  if (comma == std::string::npos) return {"--" + name};
  return {"-" + name.substr(comma + 1), "--" + name.substr(0, comma)};
}

/// The words that a flag's value is likely to be. With none, shells offer file names.
std::string choices(const Flag& flag) {
  if (flag.choices != nullptr) return join(flag.choices(), " ");
  const std::string_view value = flag.value_name;
  return value.find('|') != std::string_view::npos && !is_capitalised(value) ? replaced(value, "|", " ") : "";
}

std::string man_page() {
  const auto roff = [](std::string_view text) {
    return replaced(replaced(replaced(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq");
  };
  std::string page = ".TH RECONCILE 1 \"\" \"reconcile " RECONCILE_VERSION
                     "\"\n.SH NAME\nreconcile \\- find which phrases in an English text refer to the same thing\n"
                     ".SH SYNOPSIS\n.B reconcile\n.I COMMAND\n[OPTIONS]\n";
  for (const Command& command : commands()) {
    page += fmt::format(".SH {}\n{}.\n.PP\n.nf\n{}\n.fi\n", upper_case(command.name), roff(command.summary),
                        roff(command.usage));
    for (const Flag& flag : command.flags)
      page += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(join(spellings(flag), ", ")), flag.value_name,
                          roff(flag.description()));
    page += fmt::format(".PP\nExamples:\n.nf\n{}.fi\n", roff(command.examples));
  }
  return page + ".SH EXIT STATUS\n0 on success, 1 for bad input or a failed run, and 2 for bad usage.\n";
}

std::string bash_completion() {
  std::vector<std::string_view> names;
  std::string flags;
  std::map<std::string, std::string> values;
  for (const Command& command : commands()) {
    names.push_back(command.name);
    std::vector<std::string> all;
    for (const Flag& flag : command.flags) {
      all.push_back(spellings(flag).back());
      if (!choices(flag).empty()) values[join(spellings(flag), "|")] = choices(flag);
    }
    flags += fmt::format("    {}:-*) words='{}' ;;\n", command.name, join(all, " "));
  }
  for (const auto& [flag, words] : values)
    flags += fmt::format("    *:*:{}) words='{}' ;;\n", replaced(flag, "|", "|*:*:"), words);
  return fmt::format(R"sh(_reconcile() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} words=
  case ${{COMP_WORDS[1]}}:$current:${{COMP_WORDS[COMP_CWORD - 1]}} in
{}    model:*:model) words='list info pull' ;;
  esac
  ((COMP_CWORD > 1)) || words='{}'
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}
complete -o default -F _reconcile reconcile
)sh",
                     flags, join(names, " "));
}

std::string zsh_completion() {
  std::string names;
  std::string cases;
  for (const Command& command : commands()) {
    names += " " + shell_quote(fmt::format("{}:{}", command.name, command.summary));
    cases += fmt::format("  {}) _arguments", command.name);
    for (const Flag& flag : command.flags) {
      const std::string value = flag.takes == Flag::Takes::nothing ? ""
                                : choices(flag).empty()            ? fmt::format(":{}:_files", flag.value_name)
                                                        : fmt::format(":{}:({})", flag.value_name, choices(flag));
      for (const std::string& spelling : spellings(flag))
        cases += " \\\n    " +
                 shell_quote(fmt::format("*{}[{}]{}", spelling, replaced(flag.description(), "]", "\\]"), value));
    }
    cases += " '*:file:_files' ;;\n";
  }
  return fmt::format(
      "#compdef reconcile\nif ((CURRENT == 2)); then\n  local -a verbs=({} )\n  _describe command verbs\n  return\nfi\n"
      "shift words\n((CURRENT--))\ncase $words[1] in\n{}esac\n",
      names, cases);
}

void manual(const Arguments& arguments) {
  const std::string kind = join(arguments.positional(), " ");
  if (kind == "features") return write_file(arguments.output(), feature::manual_page());
  if (!is_any(kind, "man", "bash", "zsh")) throw UsageError("manual takes features, man, bash or zsh");
  write_file(arguments.output(), kind == "man" ? man_page() : kind == "bash" ? bash_completion() : zsh_completion());
}

}  // namespace

Command manual_command() {
  return {"manual",
          "write the manual page, a shell's completions, or Reconcile's features",
          "reconcile manual man|bash|zsh|features",
          {flag::output},
          "  reconcile manual man | man -l -\n"
          "  source <(reconcile manual bash)\n",
          manual};
}

}  // namespace reconcile::cli
