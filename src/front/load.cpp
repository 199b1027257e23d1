#include "front/air/library.h"
#include "front/bitcode/reader.h"
#include "front/clang/compiler.h"
#include "front/entries.h"
#include "front/input.h"
#include "front/link.h"
#include "front/rust/compiler.h"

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
    {".c", compileC},
    {".cpp", compileCxx},
    {".cc", compileCxx},
    {".cxx", compileCxx},
    {".cl", compileOpenCl},
    {".ll", readIrText},
    {".bc", readBitcode},
    {".rs", compileRust},
    {".toml", compileCargo},
    {".air", air::readMetalFile},
    {".metallib", air::readMetalFile},
};

Reader readerFor(MemoryBufferRef file) {
  if (air::isMetalFile(file)) return air::readMetalFile;
  const ArrayRef<uint8_t> bytes = arrayRefFromStringRef(file.getBuffer());
  if (bytes.size() >= sizeof(uint32_t) && isBitcode(bytes.begin(), bytes.end())) return readBitcode;
  for (const auto &[extension, reader] : readers)
    if (sys::path::extension(file.getBufferIdentifier()) == extension) return reader;
  return nullptr;
}

Unit readUnit(const std::string &path, const Request &request) {
  const std::unique_ptr<MemoryBuffer> file = readInput(path, request.options, request.diagnostics);
  if (!file) return {};
  const Reader reader = readerFor(*file);
  if (!reader) {
    request.diagnostics.error(
        {}, concat("cannot tell the language of '", path, "': expected one of ", join(make_first_range(readers), " ")));
    return {};
  }
  const bool isText = reader != readBitcode && reader != air::readMetalFile;
  if (isText && !checkText(*file, request.diagnostics)) return {};
  Unit unit = reader(*file, request);
  unit.path = path;
  unit.dependencies.insert(unit.dependencies.begin(), path);
  return unit;
}

} // namespace

Program load(std::span<const std::string> paths, const Options &options, LLVMContext &context,
             Diagnostics &diagnostics) {
  if (paths.empty()) diagnostics.usageError("no input files");
  checkSourceFlags(options.sourceFlags, diagnostics);
  if (diagnostics.failed()) return {};

  Program program;
  std::vector<Unit> units;
  std::vector<Candidate> candidates;
  StringSet<> seenFiles;
  StringSet<> seenFunctions;
  for (const std::string &path : paths) {
    Unit &unit = units.emplace_back(readUnit(path, {options, context, diagnostics}));
    for (const std::string &file : unit.dependencies)
      if (seenFiles.insert(file).second) program.dependencies.push_back(file);
    append_range(program.absentFiles, unit.absentFiles);
    for (Candidate &candidate : unit.candidates)
      if (seenFunctions.insert(candidate.kernel.function).second) candidates.push_back(std::move(candidate));
  }
  if (diagnostics.failed()) return program;
  Diagnostics choosing; // matters only if the inputs can be linked
  program.kernels = chooseKernels(candidates, options, choosing);
  program.module = link(units, program.kernels, options, diagnostics);
  if (!diagnostics.failed()) diagnostics.append(choosing);
  return program;
}

} // namespace unpoint::front
