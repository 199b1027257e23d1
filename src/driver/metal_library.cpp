#include "unpoint/metal_library.h"

#include "driver/compile.h"
#include "driver/shadows.h"
#include "front/air/library.h"
#include "front/input.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

namespace unpoint {

struct MetalLibrary::State {
  Options options;
  Options forEachFunction; ///< without the entries
  std::unique_ptr<llvm::MemoryBuffer> file;
  std::optional<front::air::Library> library;
  std::vector<size_t> chosen;
  std::vector<std::string> names;
  Result opening;
};

bool MetalLibrary::isOne(const std::string &path) {
  // A pipe can be read only once.
  if (!llvm::sys::fs::is_regular_file(path)) return false;
  const auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  return file && front::air::isMetalFile(**file);
}

MetalLibrary::MetalLibrary(const std::string &path, const Options &options)
    : state(std::make_unique<State>(options, options)) {
  state->forEachFunction.source.entries.clear();
  state->opening = driver::serve(options, [&](driver::Request &request) {
    state->file = front::readInput(path, state->options.source, request.diagnostics);
    if (!state->file) return;
    const front::air::Library &library = state->library.emplace(*state->file, request.diagnostics);
    state->chosen = library.choose(options, request.diagnostics);
    for (const size_t index : state->chosen) state->names.push_back(library.functions()[index].name);
    request.result.dependencies = {path};
  });
}

MetalLibrary::~MetalLibrary() = default;

const Result &MetalLibrary::opening() const { return state->opening; }
std::span<const std::string> MetalLibrary::functions() const { return state->names; }

Result MetalLibrary::compile(size_t function) const {
  return driver::serve(state->forEachFunction, [&](driver::Request &request) {
    llvm::LLVMContext llvm;
    const front::air::Request reading{request.options, llvm, request.diagnostics};
    driver::compileProgram([&] { return state->library->load(state->chosen.at(function), reading); }, request);
  });
}

Result MetalLibrary::inspect() const {
  if (state->opening.status != Status::Done) return state->opening;
  return driver::serve(state->options, [&](driver::Request &request) {
    request.result.signatures = state->library->describe(state->chosen, request.options, request.diagnostics);
    driver::addShadows(request);
    request.result.dependencies = state->opening.dependencies;
  });
}

} // namespace unpoint
