#include "driver/request.h"
#include "ir/debugging.h"
#include "lower/pipeline.h"
#include "shader/passes.h"
#include "shader/printer.h"
#include "shader/verifier.h"
#include "structure/structure.h"

#include <llvm/AsmParser/Parser.h>
#include <llvm/Support/SourceMgr.h>

namespace unpoint {
namespace {

using driver::Request;

void runShaderPasses(std::span<const std::string> passes, shader::Module &module, Request &request) {
  for (const std::string &name : passes) {
    if (name != "verify" && !shader::runPass(name, module, TargetDescription(request.options.target)))
      return request.diagnostics.usageError(concat("there is no pass '", name, "' on shader IR"));
    if (const std::string fault = shader::verify(module); !fault.empty())
      internalError("after pass '", name, "': ", fault);
  }
  request.result.code = shader::print(module);
}

std::unique_ptr<llvm::Module> readLlvmIr(const std::string &path, llvm::LLVMContext &llvm, Request &request) {
  Diagnostics &diagnostics = request.diagnostics;
  const std::optional<std::string> text = driver::readText(path, request);
  if (!text) return nullptr;
  llvm::SMDiagnostic syntax;
  std::unique_ptr<llvm::Module> module = llvm::parseAssemblyString(*text, syntax, llvm);
  if (!module)
    diagnostics.error({path, static_cast<uint32_t>(syntax.getLineNo())}, syntax.getMessage().str());
  else if (const std::string fault = ir::verify(*module); !fault.empty())
    diagnostics.error({path}, fault);
  return diagnostics.failed() ? nullptr : std::move(module);
}

void runLlvmPasses(std::span<const std::string> passes, llvm::Module &module, Request &request) {
  EntryPoint entry;
  lower::Context context(entry, entry, request.options, request.diagnostics);
  for (const auto [index, name] : llvm::enumerate(passes)) {
    if (name == "structure") {
      shader::Module structured;
      structure::addEntry(module, entry, context.target, structured);
      return runShaderPasses(passes.subspan(index + 1), structured, request);
    }
    if (!lower::runPass(name, module, context, request.log))
      return request.diagnostics.usageError(concat("there is no pass '", name, "' on LLVM IR"));
    if (request.diagnostics.failed()) return;
  }
  request.result.code = ir::print(module);
}

} // namespace

Result runPasses(std::span<const std::string> passes, const std::string &path, const Options &options) {
  Options verifying = options;
  verifying.debug.verifyEach = true;
  return driver::serve(verifying, [&](Request &request) {
    if (driver::isShaderIr(path)) {
      if (auto module = driver::readShaderIr(path, request)) runShaderPasses(passes, *module, request);
      return;
    }
    llvm::LLVMContext llvm;
    if (const auto module = readLlvmIr(path, llvm, request)) runLlvmPasses(passes, *module, request);
  });
}

} // namespace unpoint
