#include "cli/help.h"

#include "cli/option_table.h"
#include "core/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace unpoint::cli {
namespace {

using llvm::StringRef;

/// A name, and what it means.
using Row = std::pair<std::string, std::string_view>;

const Row exitStatuses[] = {
    {"0", "done"}, {"1", "input refused or kernel trapped"}, {"2", "wrong usage"}, {"70", "a bug in the compiler"}};

const Row environment[] = {
    {"RUSTC, CARGO", "The programs that compile Rust input (default: those on the path)"},
    {"XDG_CACHE_HOME", "Crates built for your rustc are kept under unpoint/rust here (default: ~/.cache)"},
    {"TMPDIR", "Where rustc's output is put for a moment (default: /tmp)"},
    {"VK_DRIVER_FILES", "The only Vulkan drivers that run and devices try"},
};

constexpr std::string_view description =
    "Unpoint reads C (.c), C++ (.cpp), OpenCL C (.cl), Rust (.rs or Cargo.toml), LLVM IR (.ll or .bc) and compiled "
    "Metal (.metallib or .air), and writes SPIR-V, WGSL, GLSL, HLSL or MSL. A pointer parameter of an entry point is a "
    "buffer, and any other is a value. An option takes its value as the next word, or after an equals sign. Wherever "
    "an option names an argument, its position from 0 does as well.";

const Row examples[] = {
    {"unpoint compile saxpy.c -o saxpy.wgsl --reflect saxpy.json", "Write a shader, and JSON that says how to bind it"},
    {"unpoint run saxpy.c --threads 1000 --arg a=2 --arg x=x.npy --arg y=y.npy --save y=result.npy",
     "Run a kernel on NumPy arrays"},
};

auto listedCommands() {
  return llvm::make_filter_range(commandSyntaxes(), [](const CommandSyntax &syntax) { return !syntax.help.empty(); });
}

auto listedGroups() {
  return llvm::make_filter_range(optionGroups(), [](const OptionGroup &group) { return !group.title.empty(); });
}

std::string spelling(std::string_view name, std::string_view operands) {
  return concat(name, operands.empty() ? "" : " ", operands);
}

std::string roff(std::string_view text) {
  constexpr std::pair<char, std::string_view> escapes[] = {{'\\', "\\e"},  {'-', "\\-"},   {'\'', "\\(aq"},
                                                           {'`', "\\(ga"}, {'~', "\\(ti"}, {'^', "\\(ha"}};
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char c : text) {
    const auto *escape = llvm::find_if(escapes, [c](const auto &row) { return row.first == c; });
    escaped += escape == std::end(escapes) ? std::string_view(&c, 1) : escape->second;
  }
  return escaped;
}

std::string roffList(std::span<const Row> rows) {
  std::string text;
  for (const auto &[name, meaning] : rows) text += concat(".TP\n\\fB", roff(name), "\\fR\n", roff(meaning), '\n');
  return text;
}

std::vector<Option> optionsOf(StringRef commandName) {
  std::vector<Option> options;
  for (const CommandSyntax &syntax : listedCommands())
    for (const OptionGroup &group : listedGroups())
      if (StringRef(syntax.name) == commandName && llvm::is_contained(group.commands, syntax.command))
        llvm::append_range(options, group.options);
  return options;
}

std::vector<std::string> valuesOf(const Option &option) {
  std::vector<std::string> values;
  if (option.placeholder.contains('|'))
    for (const StringRef choice : llvm::split(option.placeholder, '|')) values.push_back(choice.str());
  const auto listMembers = [&](auto known) {
    values = {"all", "none"};
    for (const auto member : known.list()) values.emplace_back(nameOf(member));
  };
  if (option.name == "--features") listMembers(knownFeatures);
  if (option.name == "--quirks") listMembers(knownQuirks);
  return values;
}

/// Those that could stand where the last word does, whatever it starts with.
std::vector<std::string> candidatesFor(std::span<const std::string> words) {
  std::vector<std::string> candidates;
  if (words.size() == 1) {
    for (const CommandSyntax &syntax : listedCommands()) candidates.emplace_back(syntax.name);
    return candidates;
  }
  const StringRef word = words.back();
  if (llvm::is_contained(words.first(words.size() - 1), "--")) return {};
  for (const Option &option : optionsOf(words.front())) {
    const bool isJoined = word.starts_with(concat(option.name, '='));
    if (!option.placeholder.empty() && (isJoined || option.name == words[words.size() - 2])) {
      candidates = valuesOf(option);
      const StringRef kept = word.take_front(word.find_last_of("=,") + 1);
      for (std::string &value : candidates) value.insert(0, kept);
      break;
    }
    if (word.starts_with("-") && !option.name.ends_with("*")) candidates.push_back(option.name.str());
  }
  return candidates;
}

} // namespace

std::string helpText() {
  constexpr size_t helpColumn = 30;
  std::string text = "Unpoint compiles ordinary code with pointers to shaders.\n\nUsage:\n";
  for (const CommandSyntax &syntax : listedCommands())
    text += concat("  unpoint ", spelling(syntax.name, syntax.operands), '\n');
  for (const OptionGroup &group : listedGroups()) {
    text += concat('\n', group.title, ":\n");
    for (const Option &option : group.options) {
      std::string line = "  " + spelling(option.name, option.placeholder);
      line.resize(std::max(helpColumn, line.size() + 1), ' ');
      text += concat(line, option.help, '\n');
    }
  }
  text += "\nExit status:";
  for (const auto &[status, meaning] : exitStatuses) text += concat(' ', status, ' ', meaning, ',');
  text.back() = '.';
  return text + '\n';
}

std::string manualPage() {
  std::string page = ".TH UNPOINT 1 \"\" \"Unpoint " UNPOINT_VERSION "\"\n.ad l\n.nh\n"
                     ".SH NAME\nunpoint \\- compile ordinary code with pointers to shaders\n.SH SYNOPSIS\n";
  for (const CommandSyntax &syntax : listedCommands())
    page += roffList({{{"unpoint " + spelling(syntax.name, syntax.operands), syntax.help}}});
  page += concat(".SH DESCRIPTION\n", roff(description), "\n.SH OPTIONS\n");
  for (const OptionGroup &group : listedGroups()) {
    page += concat(".SS ", roff(group.title), '\n');
    for (const Option &option : group.options)
      page += roffList({{{spelling(option.name, option.placeholder), option.help}}});
  }
  return concat(page, ".SH EXIT STATUS\n", roffList(exitStatuses), ".SH ENVIRONMENT\n", roffList(environment),
                ".SH EXAMPLES\n", roffList(examples),
                ".SH SEE ALSO\nThe full manual is installed in\n.IR share/doc/unpoint .\n");
}

std::string completions(std::span<const std::string> words) {
  std::string lines;
  if (words.empty()) return lines;
  for (const std::string &candidate : candidatesFor(words))
    if (candidate.starts_with(words.back())) lines += candidate + '\n';
  return lines;
}

} // namespace unpoint::cli
