#include "front/air/modules.h"

#include "front/air/constants.h"
#include "front/bitcode/reader.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/Path.h>

using namespace llvm;

namespace unpoint::front::air {
namespace {

bool isText(MemoryBufferRef file) {
  return isNamedAsText(file) && !isContainer(file.getBuffer()) && !startsAsBitcode(file.getBuffer());
}

std::unique_ptr<Module> parse(StringRef module, MemoryBufferRef file, Depth depth, const Request &request) {
  if (isText(file)) return parseIrText(file, request);
  return parseBitcode({module, file.getBufferIdentifier()}, request, [&](const Module &declarations) {
    return depth == Depth::Whole || hasFunctionConstants(declarations);
  });
}

/// Returns false if `work` crashed, or asked for an absurd amount of memory. Its context is then abandoned.
bool survives(function_ref<void(LLVMContext &)> work) {
  bool hasFinished = false;
  CrashRecoveryContext().RunSafely([&] {
    try {
      auto *context = new LLVMContext;
      work(*context);
      delete context;
      hasFinished = true;
    } catch (const std::bad_alloc &) {
      hasFinished = false;
    } catch (const std::length_error &) {
      hasFinished = false;
    }
  });
  return hasFinished;
}

} // namespace

bool startsAsBitcode(StringRef bytes) {
  return bytes.size() >= sizeof(uint32_t) && isBitcode(bytes.bytes_begin(), bytes.bytes_end());
}

bool isNamedAsText(MemoryBufferRef file) { return sys::path::extension(file.getBufferIdentifier()) == ".ll"; }

void examineModule(const StoredFunction &function, MemoryBufferRef file, Depth depth, const Options &options,
                   Diagnostics &diagnostics, function_ref<void(Module &, const Request &)> use) {
  const SourcePosition whole{file.getBufferIdentifier().str()};
  if (!hasItsHash(function))
    return diagnostics.error(whole, concat("the library is damaged: '", function.name, "' does not match its hash"));
  const auto work = [&](LLVMContext &context) {
    const Request request{options, context, diagnostics};
    if (const std::unique_ptr<Module> module = parse(function.module, file, depth, request)) use(*module, request);
  };
  if (!survives(work)) diagnostics.error(whole, "cannot read bitcode: it is damaged");
}

std::unique_ptr<Module> parseModule(const StoredFunction &function, MemoryBufferRef file, const Request &request) {
  bool isSound = isText(file);
  if (!isSound)
    examineModule(function, file, Depth::Whole, request.options, request.diagnostics,
                  [&](const Module &, const Request &) { isSound = true; });
  return isSound ? parse(function.module, file, Depth::Whole, request) : nullptr;
}

} // namespace unpoint::front::air
