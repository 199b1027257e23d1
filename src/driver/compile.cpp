#include "driver/compile.h"

#include "back/back.h"
#include "core/memory_files.h"
#include "core/stages.h"
#include "driver/entries.h"
#include "driver/option_names.h"
#include "driver/shadows.h"
#include "front/air/library.h"
#include "front/locations.h"
#include "ir/debugging.h"
#include "shader/features.h"
#include "shader/passes.h"
#include "shader/quirks/deep_nesting.h"
#include "shader/verifier.h"
#include "unpoint/metal_library.h"

#include <llvm/Support/BuryPointer.h>

namespace unpoint {
namespace {

using driver::Request;

using FrontEnd = llvm::function_ref<front::Program(llvm::LLVMContext &)>;

void checkStages(Request &request) {
  const TargetDescription target(request.options.target);
  for (const EntryPoint &entry : request.result.entries)
    if (!target.hasKernels && !draws(entry.stage))
      request.diagnostics.error(entry.position, concat('\'', entry.name, "' is a kernel, and the ", target.name,
                                                       " target has only vertex and fragment stages"));
}

void generate(shader::Module &shaders, Request &request) {
  const TargetDescription target(request.options.target);
  for (auto [entry, compiled] : llvm::zip_equal(request.result.entries, shaders.entries))
    for (const InternalBuffer &buffer : entry.internal)
      if (buffer.role == InternalBuffer::Role::Grid) compiled.gridPiece = buffer.binding;
  shader::prepare(shaders, target, request.log);
  // Always checked, not only under --verify-each: a back end would turn a broken module into wrong code.
  if (const std::string fault = shader::verify(shaders); !fault.empty()) internalError(fault);
  for (const auto [entry, compiled] : llvm::zip_equal(request.result.entries, shaders.entries)) {
    entry.features = entry.features | shader::featuresUsed(shaders, compiled);
    // Where loose halves are the only narrow elements, `f16` stands for them.
    if (entry.features.has(Feature::Storage16) && !target.expressibleFeatures.has(Feature::Storage16)) {
      entry.features.remove(Feature::Storage16);
      entry.features.add(Feature::F16);
    }
    if (!target.has(Quirk::DeepNesting) || !shader::isTooDeepForLavapipe(shaders, compiled)) continue;
    const std::string message = concat('\'', entry.name,
                                       "' nests its loops and calls too deeply for lavapipe, "
                                       "which would compute wrong results; other drivers are not affected");
    if (request.options.target.isDeviceAtHand)
      request.diagnostics.error(entry.position, message);
    else
      request.diagnostics.warning(entry.position, message);
  }
  back::Job job{shaders, request.result.entries, request.options.target, target, request.diagnostics, request.log};
  request.result.code = back::generate(job);
}

void compileShaderIr(const std::string &path, Request &request) {
  std::optional<shader::Module> shaders = driver::readShaderIr(path, request);
  if (!shaders) return;
  for (const shader::Entry &entry : shaders->entries) {
    request.result.entries.push_back({{.name = shaders->functions[entry.function].name,
                                       .stage = entry.stage,
                                       .position = {path},
                                       .workgroupSize = entry.workgroupSize,
                                       .testsDepthEarly = entry.testsDepthEarly},
                                      {.inputs = entry.inputs, .outputs = entry.outputs}});
  }
  checkStages(request);
  if (!request.diagnostics.failed()) generate(*shaders, request);
}

void compileLoaded(front::Program &program, Request &request) {
  if (request.options.source.mayLackEntries && program.kernels.empty() && !request.diagnostics.failed())
    request.diagnostics.error({}, "there is no entry point to compile");
  for (Signature &signature : std::exchange(request.result.signatures, {}))
    request.result.entries.push_back({std::move(signature)});
  checkStages(request);
  shader::Module shaders;
  if (!request.diagnostics.failed()) driver::addEntries(program, shaders, request);
  if (request.diagnostics.failed()) return;
  front::warnOfUnwrittenVaryings(request.result.entries, request.diagnostics);
  generate(shaders, request);
}

bool isMetalLibrary(const std::string &path, const Options &options) {
  const std::string *inMemory = findMemoryFile(options.source, path);
  return inMemory ? front::air::isMetalFile({*inMemory, path}) : MetalLibrary::isOne(path);
}

void compileWith(FrontEnd frontEnd, Request &request) {
  auto llvm = std::make_unique<llvm::LLVMContext>();
  front::Program program = driver::load([&] { return frontEnd(*llvm); }, request);
  if (!request.diagnostics.failed()) driver::checkArgumentNames(request.result.signatures, request);
  compileLoaded(program, request);
  if (request.options.freeMemory) return;
  llvm::BuryPointer(std::move(program.module));
  llvm::BuryPointer(std::move(llvm));
}

Result inspectWith(const auto &inputs, const Options &options) {
  return driver::serve(options, [&](Request &request) {
    llvm::LLVMContext llvm;
    driver::load([&] { return front::load(inputs, options, llvm, request.diagnostics); }, request);
  });
}

bool isOneWholeFile(const ParsedProgram &program) {
  return program.inputs.size() == 1 && !program.inputs.front().isParsed;
}

/// Does `work` as if the program's one file were still as it was.
Result onWholeFile(Result (*work)(std::span<const std::string>, const Options &), const ParsedProgram &program,
                   Options options) {
  const ParsedProgram::Input &file = program.inputs.front();
  options.source.memoryFiles.emplace_back(file.path, file.bytes);
  return work({&file.path, 1}, options);
}

} // namespace

front::Program driver::load(llvm::function_ref<front::Program()> frontEnd, Request &request) {
  front::Program program;
  request.log.run("front", [&] { program = frontEnd(); },
                  {.print = [&] { return program.module ? ir::print(*program.module) : ""; }});
  request.result.dependencies = program.dependencies;
  request.result.absentFiles = program.absentFiles;
  for (const front::Kernel &kernel : program.kernels) request.result.signatures.push_back(kernel.signature);
  addShadows(request);
  return program;
}

void driver::compileProgram(llvm::function_ref<front::Program()> frontEnd, Request &request) {
  front::Program program = load(frontEnd, request);
  compileLoaded(program, request);
}

Result compile(std::span<const std::string> paths, const Options &options) {
  return driver::serve(options, [&](Request &request) {
    if (paths.size() == 1 && driver::isShaderIr(paths.front())) return compileShaderIr(paths.front(), request);
    compileWith([&](llvm::LLVMContext &llvm) { return front::load(paths, options, llvm, request.diagnostics); },
                request);
  });
}

Result inspect(std::span<const std::string> paths, const Options &options) {
  if (paths.size() == 1 && isMetalLibrary(paths.front(), options))
    return MetalLibrary(paths.front(), options).inspect();
  return inspectWith(paths, options);
}

Result parse(std::span<const std::string> paths, const SourceOptions &options) {
  return driver::serve({.source = options}, [&](Request &request) {
    if (paths.size() != 1 || !driver::isShaderIr(paths.front()))
      return front::parse(paths, options, request.result, request.diagnostics);
    request.result.program.inputs = {
        {.path = paths.front(), .bytes = driver::readText(paths.front(), request).value_or("")}};
    request.result.dependencies = {paths.front()};
  });
}

Result compile(const ParsedProgram &program, const Options &options) {
  if (isOneWholeFile(program)) return onWholeFile(compile, program, options);
  return driver::serve(options, [&](Request &request) {
    compileWith([&](llvm::LLVMContext &llvm) { return front::load(program, options, llvm, request.diagnostics); },
                request);
  });
}

Result inspect(const ParsedProgram &program, const Options &options) {
  return isOneWholeFile(program) ? onWholeFile(inspect, program, options) : inspectWith(program, options);
}

} // namespace unpoint
