#include "cli/commands.h"

#include "cli/embed.h"
#include "cli/failure.h"
#include "cli/output_files.h"
#include "core/text.h"

#include <llvm/Support/raw_ostream.h>

#include <set>

namespace unpoint::cli {
namespace {

std::string quoteForMake(std::string_view path) {
  if (path.find_first_of("\r\n") != std::string_view::npos)
    refuse("a dependency file cannot name '", path, "', because of the line break in it");
  std::string quoted;
  size_t backslashes = 0;
  for (const char c : path) {
    if (c == ' ' || c == '\t' || c == '#' || c == ':') quoted.append(backslashes + 1, '\\');
    if (c == '$') quoted += '$';
    quoted += c;
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  return quoted;
}

std::string dependencyRule(const Request &request, const Result &result) {
  std::string rule = request.dependencyTarget.empty() ? quoteForMake(request.output) : request.dependencyTarget;
  rule += ':';
  std::set<std::string> listed;
  for (const auto *paths : {&request.inputs, &result.dependencies})
    for (const std::string &path : *paths)
      if (listed.insert(path).second) rule += concat(" \\\n  ", quoteForMake(path));
  return rule + '\n';
}

std::string describe(const Argument &argument) {
  switch (argument.kind()) {
  case Argument::Kind::Buffer: return "buffer";
  case Argument::Kind::Value:
    return concat("value of ", argument.data().size(), argument.data().size() == 1 ? " byte" : " bytes");
  case Argument::Kind::Workgroup: return "workgroup memory";
  case Argument::Kind::Texture: return "texture";
  case Argument::Kind::Sampler: return "sampler";
  }
  return {};
}

std::string_view slotKindOf(const Argument &argument) {
  constexpr std::array names = {"buffer", "buffer", "threadgroup", "texture", "sampler"};
  return names.at(static_cast<size_t>(argument.kind()));
}

std::string describe(const Argument &argument, size_t index, const Signature &entry) {
  std::string text =
      concat("  ", argument.isAbsent ? "-" : concat(index), ' ', argument.name, ": ", describe(argument));
  if (!argument.type.empty()) text += concat(", ", argument.type);
  if (argument.slot) text += concat(" [[", slotKindOf(argument), '(', *argument.slot, ")]]");
  if (argument.pointer())
    text +=
        concat(", from byte ", argument.pointer()->offset, " of ", entry.arguments[argument.pointer()->argument].name);
  if (argument.shadow())
    text += concat(", ", argument.shadow()->isSeed ? "seed" : "result",
                   argument.shadow()->isSeed && argument.shadow()->isResult ? " and result" : "", " for ",
                   entry.arguments[argument.shadow()->argument].name);
  if (argument.isConditional) text += concat(argument.isAbsent ? ", absent" : ", present", " with these constants");
  return text + '\n';
}

std::string describe(const StageVariable &variable, std::string_view flow) {
  return concat("  ", flow, ' ', variable.name, ": ",
                variable.location ? concat("location ", *variable.location) : std::string(nameOf(variable.builtIn)),
                variable.type.empty() ? "" : ", ", variable.type, '\n');
}

std::string describe(const Signature &entry) {
  const Size3 &size = entry.workgroupSize;
  std::string text = entry.stage == Stage::Compute
                         ? concat(entry.name, ": workgroup size ", size[0], ',', size[1], ',', size[2])
                         : concat(entry.name, ": ", nameOf(entry.stage), " function");
  if (entry.maxInvocations) text += concat(", at most ", entry.maxInvocations, " threads");
  if (entry.position.line) text += concat(", at ", entry.position.file, ':', entry.position.line);
  text += '\n';
  for (size_t index = 0; index < entry.arguments.size(); ++index)
    text += describe(entry.arguments[index], index, entry);
  for (const StageVariable &input : entry.inputs) text += describe(input, "in");
  for (const StageVariable &output : entry.outputs) text += describe(output, "out");
  for (const auto &[name, type, index, value] : entry.constants)
    text += concat("  constant ", index, ' ', name, ": ", type, value ? " = " + *value : "", '\n');
  return text;
}

} // namespace

bool report(const Result &result) {
  llvm::errs() << result.log;
  for (const Diagnostic &diagnostic : result.diagnostics) llvm::errs() << render(diagnostic);
  return result.status == Status::Done;
}

Status compileCommand(const Request &request) {
  if (request.intoFolder) return compileLibrary(request);
  Options options = request.options;
  options.jobs = request.jobs;
  options.freeMemory = false;
  Result result = compile(request.inputs, options);
  if (!report(result)) return result.status;
  std::vector<OutputFile> outputs = {{request.output, result.code}};
  const auto reflection = [&] {
    return reflectionJson(result.entries, options.target.language, options.target.dialect);
  };
  if (!request.reflection.empty()) outputs.push_back({request.reflection, reflection()});
  if (const std::string &header = request.embedding; !header.empty())
    outputs.push_back({header, embeddingHeader(header, options.target.language, result.code, reflection())});
  if (request.writeDependencies) outputs.push_back({request.dependencyFile, dependencyRule(request, result)});
  result.dependencies.insert(result.dependencies.end(), request.inputs.begin(), request.inputs.end());
  writeOutputs(outputs, result.dependencies);
  return Status::Done;
}

Status inspectCommand(const Request &request) {
  const Result result = inspect(request.inputs, request.options);
  if (!report(result)) return result.status;
  if (request.json)
    printOut(inspectionJson(result.signatures));
  else
    for (const Signature &entry : result.signatures) printOut(describe(entry));
  return Status::Done;
}

Status passCommand(const Request &request) {
  Result result = runPasses(request.passes, request.inputs.front(), request.options);
  if (!report(result)) return result.status;
  writeOutputs(std::array{OutputFile{request.output, std::move(result.code)}}, request.inputs);
  return Status::Done;
}

} // namespace unpoint::cli
