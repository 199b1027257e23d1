#include "cli/request.h"

#include "cli/failure.h"
#include "cli/option_table.h"
#include "unpoint/metal_library.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace unpoint::cli {
namespace {

using llvm::StringRef;

constexpr CommandSyntax commands[] = {
    {Command::Compile, "compile", "FILE... -o OUT [options]", "Link the files, and write a shader"},
    {Command::Run, "run",
     "FILE... (--threads X[,Y[,Z]] | -o PICTURE) --arg NAME=VALUE... [--save NAME=PATH...] [options]",
     "Compile for a Vulkan device, and run a kernel or draw there"},
    {Command::Inspect, "inspect", "FILE... [--json] [options]", "List the entry points and their arguments"},
    {Command::Pass, "pass", "NAME[,NAME...] FILE [options]", "Run passes on a text file of LLVM IR or shader IR"},
    {Command::Devices, "devices", "", "List the Vulkan devices, or test one"},
    {Command::Help, "--help", "", "List the commands and options"},
    {Command::Manual, "--manual", "", "Print the manual page, for `man -l -`"},
    {Command::Version, "--version", "", "Print the versions of Unpoint and LLVM"},
    {Command::Complete, "complete", "WORD..."},
    {Command::Serve, "serve"},
};

const CommandSyntax &commandNamed(StringRef name) {
  for (const CommandSyntax &syntax : commands)
    if (StringRef(syntax.name) == name) return syntax;
  wrongUsage("unknown command '", name, "'; see `unpoint --help`");
}

/// Whether `word` spells `option`. If it also holds the value, that lands in `value`.
bool spells(StringRef word, const Option &option, std::optional<StringRef> &value) {
  if (option.name.ends_with("*")) {
    if (!word.starts_with(option.name.drop_back())) return false;
    value = word;
    return true;
  }
  if (!word.consume_front(option.name)) return false;
  if (word.empty()) return true;
  if (option.placeholder.empty() || (option.name.starts_with("--") && !word.consume_front("="))) return false;
  value = word;
  return true;
}

[[noreturn]] void unknownOption(StringRef word) {
  constexpr unsigned furthestTypo = 2;
  const StringRef name = word.split('=').first;
  for (unsigned distance = 0; distance <= furthestTypo; ++distance)
    for (const OptionGroup &group : optionGroups())
      for (const Option &option : group.options)
        if (option.name.starts_with("--") && name.edit_distance(option.name) == distance)
          wrongUsage("unknown option '", word, "'; did you mean '", option.name, "'?");
  wrongUsage("unknown option '", word, "'; see `unpoint --help`");
}

/// Applies the option at the front of `words`, and returns how many words it took.
size_t applyOption(std::span<const char *const> words, const CommandSyntax &syntax, Request &request) {
  StringRef misplaced;
  for (const OptionGroup &group : optionGroups())
    for (const Option &option : group.options) {
      std::optional<StringRef> value;
      if (!spells(words[0], option, value)) continue;
      if (!llvm::is_contained(group.commands, syntax.command)) {
        misplaced = option.name;
        continue;
      }
      const bool separate = !value && !option.placeholder.empty() && words.size() > 1;
      const StringRef text = separate ? words[1] : value.value_or("");
      if (text.empty() && !option.placeholder.empty()) wrongUsage(option.name, " needs a value: ", option.placeholder);
      option.apply({request, option.name, text});
      return separate ? 2 : 1;
    }
  if (!misplaced.empty()) wrongUsage(misplaced, " is not an option of '", syntax.name, "'");
  unknownOption(words[0]);
}

Target defaultTarget(const Request &request) { return request.dialect ? Target::Glsl : Target::Spirv; }

Target targetOfOutput(const Request &request) {
  const std::string &output = request.output;
  const StringRef extension = llvm::sys::path::extension(output);
  if (extension.empty()) return defaultTarget(request);
  if (const auto target = targetWithExtension(extension)) return *target;
  wrongUsage("cannot tell the target from '", output,
             "': end it in .spv, .wgsl, .glsl, .hlsl or .metal, or give --target");
}

/// A new name counts as a folder's if it could not be meant for one shader.
bool wantsFolder(const Request &request) {
  const std::string &output = request.output;
  if (output == "-" || request.inputs.size() != 1 || !MetalLibrary::isOne(request.inputs.front())) return false;
  if (output.ends_with('/') || llvm::sys::fs::is_directory(output)) return true;
  return request.options.source.entries.empty() && !llvm::sys::fs::exists(output) &&
         !targetWithExtension(llvm::sys::path::extension(output));
}

void completeCompile(Request &request) {
  if (request.output.empty()) wrongUsage("compile needs an output: -o OUT");
  request.intoFolder = wantsFolder(request);
  if (request.intoFolder && request.writeDependencies) wrongUsage("-MD and -MF need one output file, not a folder");
  if (request.intoFolder && !request.embedding.empty()) wrongUsage("--embed needs one output file, not a folder");
  if (!request.target && !request.intoFolder) request.target = targetOfOutput(request);
  if (request.writeDependencies && request.dependencyFile.empty()) {
    if (request.output == "-") wrongUsage("-MD needs -MF when the output is standard output");
    llvm::SmallString<128> path(request.output);
    llvm::sys::path::replace_extension(path, "d");
    request.dependencyFile = path.str();
  }
}

void completePass(Request &request) {
  if (request.inputs.size() != 2) wrongUsage("pass takes a list of passes and one file");
  for (const StringRef name : llvm::split(request.inputs.front(), ',')) request.passes.push_back(name.str());
  request.inputs.erase(request.inputs.begin());
  if (request.output.empty()) request.output = "-";
}

/// What the command line and the C library both need.
void completeOptions(Request &request) {
  if (!request.derivativesNamed && (request.checkGradients || !request.options.specialization.derivatives.empty()))
    wrongUsage(request.checkGradients ? "--check-gradients needs" : "--of and --wrt need",
               " --differentiate forward or --differentiate reverse");
  const Specialization &specialization = request.options.specialization;
  if (request.options.source.mapsEntries && request.options.source.entries.empty())
    wrongUsage("--map needs --entry NAME");
  if (!request.options.source.mapsEntries &&
      !(specialization.sameArguments.empty() && specialization.broadcastArguments.empty()))
    wrongUsage("--same and --broadcast need --map");
  request.options.lowering.roundsQuotients =
      llvm::is_contained(request.options.source.sourceFlags, "-cl-fp32-correctly-rounded-divide-sqrt");
  request.options.target.language = request.target.value_or(defaultTarget(request));
  if (request.dialect && request.options.target.language != Target::Glsl)
    wrongUsage("--glsl needs the target glsl, not ", nameOf(request.options.target.language));
  request.options.target.dialect = request.dialect.value_or(GlslDialect::Vulkan);
  request.options.target.features = request.features.value_or(FeatureSet());
  if (!request.options.specialization.largeArguments.empty()) request.options.target.features.add(Feature::Addresses);
  request.options.target.quirks = request.quirks.value_or(knownQuirks);
}

/// Checks that nothing is missing, and fills in the defaults that depend on other options.
void complete(Request &request, const CommandSyntax &syntax) {
  if (request.command == Command::Version) return;
  if (syntax.operands.empty()) {
    if (!request.inputs.empty()) wrongUsage(syntax.name, " takes no files");
    if (!request.device.empty() && !request.test) wrongUsage("--device needs --test");
    return;
  }
  if (request.inputs.empty()) wrongUsage("no input files");
  if (request.command == Command::Compile) completeCompile(request);
  if (request.command == Command::Pass) completePass(request);
  if (request.command == Command::Run && !request.threads && request.drawing.anyOption.empty() && request.saves.empty())
    wrongUsage("run needs --threads X[,Y[,Z]] for a kernel, or -o PICTURE to draw");
  completeOptions(request);
}

bool asksForHelp(StringRef word) { return word == "--help" || word == "-h"; }

} // namespace

std::span<const CommandSyntax> commandSyntaxes() { return commands; }

Request parseCommandLine(std::span<const char *const> words) {
  if (words.empty()) wrongUsage("no command; see `unpoint --help`");
  if (asksForHelp(words[0])) return {};
  const CommandSyntax &syntax = commandNamed(words[0]);
  if (syntax.command == Command::Complete) return {syntax.command, {words.begin() + 1, words.end()}};
  Request request{.command = syntax.command};
  for (size_t next = 1; next < words.size();) {
    const StringRef word = words[next];
    if (asksForHelp(word)) return {};
    if (word == "--") {
      llvm::append_range(request.inputs, words.subspan(next + 1));
      break;
    }
    if (word.starts_with("-"))
      next += applyOption(words.subspan(next), syntax, request);
    else
      request.inputs.emplace_back(words[next++]);
  }
  complete(request, syntax);
  return request;
}

Request parseLibraryOptions(std::span<const std::string> words) {
  std::vector<const char *> strings;
  for (const std::string &word : words) strings.push_back(word.c_str());
  Request request{.command = Command::Compile};
  for (size_t next = 0; next < words.size();) {
    const std::string &word = words[next];
    next += applyOption(std::span(strings).subspan(next), commandNamed("compile"), request);
    if (request.writeDependencies ||
        !concat(request.output, request.reflection, request.embedding, request.dependencyTarget).empty())
      wrongUsage("the library writes no files, so it does not take '", word, "'");
  }
  completeOptions(request);
  request.options.jobs = request.jobs;
  return request;
}

} // namespace unpoint::cli
