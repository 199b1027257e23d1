#include "driver/compile.h"

#include "back/back.h"
#include "core/memory_files.h"
#include "driver/entries.h"
#include "driver/option_names.h"
#include "driver/shadows.h"
#include "front/air/constants.h"
#include "front/air/library.h"
#include "front/locations.h"
#include "shader/features.h"
#include "shader/passes.h"
#include "shader/verifier.h"
#include "unpoint/metal_library.h"

#include <llvm/Support/BuryPointer.h>

namespace unpoint {
namespace {

using driver::Request;

front::Program load(llvm::function_ref<front::Program()> frontEnd, Request &request) {
  front::Program program;
  request.log.run("front", [&] { program = frontEnd(); }, {.print = [&] {
                    std::string text;
                    if (program.module) llvm::raw_string_ostream(text) << *program.module;
                    return text;
                  }});
  request.result.dependencies = program.dependencies;
  for (const front::Kernel &kernel : program.kernels) request.result.entries.push_back(kernel.interface);
  driver::addShadows(request);
  return program;
}

/// Each name of an argument that the options hold, after its option.
std::vector<std::pair<std::string_view, std::string>> argumentNamesIn(const Options &options) {
  std::vector<std::pair<std::string_view, std::string>> names;
  for (const auto &[one, other] : options.aliasedArguments) {
    names.emplace_back("--alias", one);
    names.emplace_back("--alias", other);
  }
  for (const std::string &name : options.nullArguments) names.emplace_back("--null", name);
  for (const auto &[name, bytes] : options.workgroupArgumentBytes) names.emplace_back("--local", name);
  for (const std::string &name : options.bufferArguments) names.emplace_back("--buffer", name);
  for (const auto &[name, format] : options.textureFormats) names.emplace_back("--format", name);
  for (const auto &[name, state] : options.samplerStates) names.emplace_back("--sampler", name);
  return names;
}

void checkArgumentNames(std::span<const EntryPoint> entries, Request &request) {
  for (const auto &[option, name] : argumentNamesIn(request.options)) {
    const auto hasIt = [&](const EntryPoint &entry) { return findArgument(entry, name).has_value(); };
    if (std::ranges::none_of(entries, hasIt))
      request.diagnostics.usageError(concat(option, ": no entry point has an argument '", name, "'"));
  }
}

void generate(shader::Module &shaders, Request &request) {
  shader::prepare(shaders, request.options, request.log);
  // Always checked, not only under --verify-each: a back end would turn a broken module into wrong code.
  if (const std::string fault = shader::verify(shaders); !fault.empty()) internalError(fault);
  for (const auto [entry, compiled] : llvm::zip_equal(request.result.entries, shaders.entries))
    for (const Feature feature : shader::featuresUsed(shaders, compiled).list()) entry.features.add(feature);
  back::Job job{shaders, request.result.entries, request.options, request.diagnostics, request.log};
  request.result.code = back::generate(job);
}

void compileShaderIr(const std::string &path, Request &request) {
  std::optional<shader::Module> shaders = driver::readShaderIr(path, request.diagnostics);
  if (!shaders) return;
  for (const shader::Entry &entry : shaders->entries) {
    request.result.entries.push_back({.name = shaders->functions[entry.function].name,
                                      .stage = entry.stage,
                                      .position = {path},
                                      .workgroupSize = entry.workgroupSize,
                                      .inputs = entry.inputs,
                                      .outputs = entry.outputs,
                                      .testsDepthEarly = entry.testsDepthEarly});
  }
  generate(*shaders, request);
}

front::Program loadFiles(std::span<const std::string> paths, llvm::LLVMContext &llvm, Request &request) {
  return load([&] { return front::load(paths, request.options, llvm, request.diagnostics); }, request);
}

void compileLoaded(front::Program &program, Request &request) {
  shader::Module shaders;
  if (!request.diagnostics.failed()) driver::addEntries(program, shaders, request);
  if (request.diagnostics.failed()) return;
  front::warnOfUnwrittenVaryings(request.result.entries, request.diagnostics);
  generate(shaders, request);
}

bool isMetalLibrary(const std::string &path, const Options &options) {
  const std::string *inMemory = findMemoryFile(options, path);
  return inMemory ? front::air::isMetalFile({*inMemory, path}) : MetalLibrary::isOne(path);
}

} // namespace

void driver::compileProgram(llvm::function_ref<front::Program()> frontEnd, Request &request) {
  front::Program program = load(frontEnd, request);
  compileLoaded(program, request);
}

Result driver::checkOptionNames(const MetalLibrary &library, const Options &options) {
  return serve(options, [&](Request &request) {
    if (options.constants.empty() && argumentNamesIn(options).empty()) return;
    const Result described = library.inspect();
    // Compiling reports the fault, under the function that has it.
    if (described.status != Status::Done) return;
    checkArgumentNames(described.entries, request);
    std::vector<FunctionConstant> constants;
    for (const EntryPoint &entry : described.entries) llvm::append_range(constants, entry.constants);
    front::air::checkConstantOptions(constants, options, request.diagnostics);
  });
}

Result compile(std::span<const std::string> paths, const Options &options) {
  return driver::serve(options, [&](Request &request) {
    if (paths.size() == 1 && driver::isShaderIr(paths.front())) return compileShaderIr(paths.front(), request);
    auto llvm = std::make_unique<llvm::LLVMContext>();
    front::Program program = loadFiles(paths, *llvm, request);
    if (!request.diagnostics.failed()) checkArgumentNames(request.result.entries, request);
    compileLoaded(program, request);
    if (options.freeMemory) return;
    llvm::BuryPointer(std::move(program.module));
    llvm::BuryPointer(std::move(llvm));
  });
}

Result inspect(std::span<const std::string> paths, const Options &options) {
  if (paths.size() == 1 && isMetalLibrary(paths.front(), options))
    return MetalLibrary(paths.front(), options).inspect();
  return driver::serve(options, [&](Request &request) {
    llvm::LLVMContext llvm;
    loadFiles(paths, llvm, request);
  });
}

} // namespace unpoint
