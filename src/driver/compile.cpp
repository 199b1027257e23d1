#include "driver/compile.h"

#include "back/back.h"
#include "core/memory_files.h"
#include "driver/entries.h"
#include "driver/option_names.h"
#include "driver/shadows.h"
#include "front/air/library.h"
#include "front/locations.h"
#include "ir/debugging.h"
#include "lower/resources.h"
#include "shader/features.h"
#include "shader/passes.h"
#include "shader/quirks/deep_nesting.h"
#include "shader/verifier.h"
#include "unpoint/metal_library.h"

#include <llvm/Support/BuryPointer.h>

namespace unpoint {
namespace {

using driver::Request;

front::Program load(llvm::function_ref<front::Program()> frontEnd, Request &request) {
  front::Program program;
  request.log.run("front", [&] { program = frontEnd(); },
                  {.print = [&] { return program.module ? ir::print(*program.module) : ""; }});
  request.result.dependencies = program.dependencies;
  request.result.absentFiles = program.absentFiles;
  for (const front::Kernel &kernel : program.kernels) request.result.entries.push_back(kernel.interface);
  driver::addShadows(request);
  return program;
}

void generate(shader::Module &shaders, Request &request) {
  const TargetDescription target(request.options);
  for (auto [entry, compiled] : llvm::zip_equal(request.result.entries, shaders.entries))
    if (request.options.splitGrid && entry.stage == Stage::Compute)
      compiled.gridPiece =
          lower::addInternalBuffer(entry, {.role = InternalBuffer::Role::Grid, .size = sizeof(GridPiece)});
  shader::prepare(shaders, target, request.log);
  // Always checked, not only under --verify-each: a back end would turn a broken module into wrong code.
  if (const std::string fault = shader::verify(shaders); !fault.empty()) internalError(fault);
  for (const auto [entry, compiled] : llvm::zip_equal(request.result.entries, shaders.entries)) {
    entry.features = entry.features | shader::featuresUsed(shaders, compiled);
    if (target.has(Quirk::DeepNesting) && shader::isTooDeepForLavapipe(shaders, compiled))
      request.diagnostics.warning(entry.position,
                                  concat('\'', entry.name,
                                         "' nests its loops and calls too deeply for lavapipe, "
                                         "which would compute wrong results; other drivers are not affected"));
  }
  back::Job job{shaders, request.result.entries, request.options, target, request.diagnostics, request.log};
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

Result compile(std::span<const std::string> paths, const Options &options) {
  return driver::serve(options, [&](Request &request) {
    if (paths.size() == 1 && driver::isShaderIr(paths.front())) return compileShaderIr(paths.front(), request);
    auto llvm = std::make_unique<llvm::LLVMContext>();
    front::Program program = loadFiles(paths, *llvm, request);
    if (!request.diagnostics.failed()) driver::checkArgumentNames(request.result.entries, request);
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
