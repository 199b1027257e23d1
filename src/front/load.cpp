#include "front/air/library.h"
#include "front/bitcode/reader.h"
#include "front/clang/compiler.h"
#include "front/entries.h"
#include "front/host_variables.h"
#include "front/input.h"
#include "front/link.h"
#include "front/map.h"
#include "front/rust/compiler.h"
#include "front/rust/specialize.h"
#include "front/spill_shared.h"
#include "front/stored_unit.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

using namespace llvm;

namespace unpoint::front {
namespace {

using Reader = Unit (*)(MemoryBufferRef file, const Request &request);

constexpr std::pair<StringLiteral, Reader> readers[] = {
    {".c", compileC},       {".cpp", compileCxx}, {".cc", compileCxx},     {".cxx", compileCxx},
    {".cl", compileOpenCl}, {".cu", compileCuda}, {".hip", compileCuda},   {".ll", readIrText},
    {".bc", readBitcode},   {".rs", compileRust}, {".toml", compileCargo},
};

Reader readerFor(MemoryBufferRef file) {
  const ArrayRef<uint8_t> bytes = arrayRefFromStringRef(file.getBuffer());
  if (bytes.size() >= sizeof(uint32_t) && isBitcode(bytes.begin(), bytes.end())) return readBitcode;
  const StringRef given = sys::path::extension(file.getBufferIdentifier());
  if (given == ".C") return compileCxx; // as for GCC and Clang
  for (const auto &[extension, reader] : readers)
    if (given.equals_insensitive(extension)) return reader;
  return nullptr;
}

Unit parseFile(MemoryBufferRef file, const Request &request) {
  const Reader reader = readerFor(file);
  if (!reader) {
    request.diagnostics.error({},
                              concat("cannot tell the language of '", file.getBufferIdentifier(), "': expected one of ",
                                     join(make_first_range(readers), " "), " .air .metallib"));
    return {};
  }
  return reader == readBitcode || checkText(file, request.diagnostics) ? reader(file, request) : Unit();
}

Unit readUnit(MemoryBufferRef file, const Options &options, LLVMContext &context, Diagnostics &diagnostics) {
  return air::isMetalFile(file) ? air::readMetalFile(file, {options, context, diagnostics})
                                : parseFile(file, {options.source, context, diagnostics});
}

/// Reads each input, and notes in `lists` the files that they depend on.
void forEachInput(std::span<const std::string> paths, const SourceOptions &options, auto &lists,
                  Diagnostics &diagnostics, function_ref<const Unit &(MemoryBufferRef file)> read) {
  if (paths.empty()) diagnostics.usageError("no input files");
  checkSourceFlags(options.sourceFlags, diagnostics);
  if (diagnostics.failed()) return;
  StringSet<> seen;
  for (const std::string &path : paths) {
    const std::unique_ptr<MemoryBuffer> file = readInput(path, options, diagnostics);
    if (!file) continue;
    const Unit &unit = read(*file);
    if (seen.insert(path).second) lists.dependencies.push_back(path);
    for (const std::string &dependency : unit.dependencies)
      if (seen.insert(dependency).second) lists.dependencies.push_back(dependency);
    append_range(lists.absentFiles, unit.absentFiles);
  }
}

void specializeAndLink(std::span<Unit> units, const Options &options, Program &program, Diagnostics &diagnostics) {
  if (diagnostics.failed()) return;
  std::vector<Candidate> candidates;
  StringSet<> seen;
  for (Unit &unit : units) {
    if (unit.dialect != Unit::Dialect::Plain) rust::specialize(unit, options, diagnostics);
    for (Candidate &candidate : unit.candidates)
      if (seen.insert(candidate.kernel.function).second) candidates.push_back(std::move(candidate));
  }
  if (diagnostics.failed()) return;
  Diagnostics choosing; // matters only if the inputs can be linked
  program.kernels = chooseKernels(candidates, options, choosing);
  for (const Unit &unit : units)
    for (const Diagnostic &message : unit.failedInstantiation)
      if (choosing.failed()) diagnostics.add(message);
  if (diagnostics.failed()) return;
  if (options.source.mapsEntries && !choosing.failed())
    for (Kernel &kernel : program.kernels) mapOverArrays(kernel, candidates, units, options.specialization, choosing);
  std::vector<Kernel> apart;
  if (!options.specialization.isPersistent && !options.target.isDeviceAtHand && !options.source.mapsEntries)
    for (const Candidate &candidate : candidates)
      if (candidate.marked || isChosen(candidate, options.source)) apart.push_back(candidate.kernel);
  program.module = link(units, program.kernels, apart, options.specialization, diagnostics);
  if (diagnostics.failed()) return;
  diagnostics.append(choosing);
  defineDynamicShared(*program.module, options.specialization);
  addHostVariables(*program.module, program.kernels, options.specialization);
  spillShared(*program.module, program.kernels, options.specialization, diagnostics);
}

} // namespace

Program load(std::span<const std::string> paths, const Options &options, LLVMContext &context,
             Diagnostics &diagnostics) {
  Program program;
  std::vector<Unit> units;
  forEachInput(paths, options.source, program, diagnostics, [&](MemoryBufferRef file) -> const Unit & {
    units.emplace_back(readUnit(file, options, context, diagnostics)).path = file.getBufferIdentifier();
    return units.back();
  });
  specializeAndLink(units, options, program, diagnostics);
  return program;
}

void parse(std::span<const std::string> paths, const SourceOptions &options, Result &result, Diagnostics &diagnostics) {
  LLVMContext context;
  Unit unit;
  forEachInput(paths, options, result, diagnostics, [&](MemoryBufferRef file) -> const Unit & {
    unit = air::isMetalFile(file) ? Unit() : parseFile(file, {options, context, diagnostics});
    std::optional<std::string> stored = unit.module && !diagnostics.failed() ? store(unit) : std::nullopt;
    const bool isParsed = stored.has_value();
    result.program.inputs.push_back(
        {file.getBufferIdentifier().str(), isParsed, isParsed ? std::move(*stored) : file.getBuffer().str()});
    return unit;
  });
}

Program load(const ParsedProgram &parsed, const Options &options, LLVMContext &context, Diagnostics &diagnostics) {
  Program program;
  std::vector<Unit> units;
  for (const auto &[path, isParsed, bytes] : parsed.inputs) {
    units.emplace_back(isParsed ? restore(bytes, context) : readUnit({bytes, path}, options, context, diagnostics))
        .path = path;
    append_range(program.dependencies, units.back().dependencies);
  }
  specializeAndLink(units, options, program, diagnostics);
  return program;
}

} // namespace unpoint::front
