#include "front/bitcode/reader.h"

#include "front/bitcode/signatures.h"

#include <llvm/AsmParser/AsmParserContext.h>
#include <llvm/AsmParser/LLParser.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/SourceMgr.h>

using namespace llvm;

namespace unpoint::front {
namespace {

constexpr unsigned pointerBits = 64;

SourcePosition wholeFile(const Module &module) { return {module.getModuleIdentifier()}; }

bool isValid(Module &module, Diagnostics &diagnostics) {
  std::string faults;
  raw_string_ostream out(faults);
  bool brokenDebugInfo = false;
  if (verifyModule(module, &out, &brokenDebugInfo)) {
    diagnostics.error(wholeFile(module), "invalid LLVM IR: " + StringRef(faults).rtrim().str());
    return false;
  }
  if (brokenDebugInfo) StripDebugInfo(module);
  return true;
}

bool usesNarrowPointers(const Module &module) {
  const DataLayout &layout = module.getDataLayout();
  const auto isNarrow = [&](const Value &value) {
    return value.getType()->isPtrOrPtrVectorTy() && layout.getPointerTypeSizeInBits(value.getType()) != pointerBits;
  };
  return layout.getPointerSizeInBits() != pointerBits || any_of(module.global_values(), isNarrow) ||
         any_of(module, [&](const Function &function) {
           return any_of(function.args(), isNarrow) || any_of(instructions(function), isNarrow);
         });
}

std::unique_ptr<Module> ifLayoutSuits(std::unique_ptr<Module> module, const Request &request) {
  const bool isBigEndian = module->getDataLayout().isBigEndian();
  if (isBigEndian || usesNarrowPointers(*module)) {
    request.diagnostics.error(
        wholeFile(*module),
        concat(isBigEndian ? "the IR is big-endian" : "the IR has pointers that are not 64 bits wide",
               "; compile it for a little-endian target with 64-bit pointers"));
    return nullptr;
  }
  return module;
}

Unit makeUnit(std::unique_ptr<Module> module) {
  Unit unit{.module = std::move(module)};
  if (unit.module) unit.candidates = candidatesOf(*unit.module);
  return unit;
}

/// LLVM's own default aligns `i64` to four bytes, which no 64-bit target does.
std::optional<std::string> defaultLayout(StringRef triple, StringRef layout) {
  if (!layout.empty()) return std::nullopt;
  const std::string implied = Triple(triple).computeDataLayout();
  return implied.empty() ? Triple(guestTriple).computeDataLayout() : implied;
}

void addLineTables(Module &module, const AsmParserContext &places) {
  DIBuilder builder(module);
  DIFile *file = builder.createFile(module.getModuleIdentifier(), "");
  builder.createCompileUnit(dwarf::DW_LANG_C, file, "", true, "", 0, "", DICompileUnit::LineTablesOnly);
  DISubroutineType *type = builder.createSubroutineType(builder.getOrCreateTypeArray({}));
  for (Function &function : module) {
    const auto whole = places.getFunctionLocation(&function);
    if (function.isDeclaration() || !whole) continue;
    const unsigned line = whole->Start.Line + 1;
    DISubprogram *scope = builder.createFunction(file, function.getName(), function.getName(), file, line, type, line,
                                                 DINode::FlagZero, DISubprogram::SPFlagDefinition);
    function.setSubprogram(scope);
    FileLoc at = whole->Start;
    for (Instruction &instruction : instructions(function)) {
      if (const auto range = places.getInstructionLocation(&instruction)) at = range->Start;
      instruction.setDebugLoc(DILocation::get(module.getContext(), at.Line + 1, at.Col + 1, scope));
    }
  }
  builder.finalize();
}

} // namespace

// LLVM's usual readers end the process when invalid IR has debug information, so both of these verify it themselves.

std::unique_ptr<Module> parseIrText(MemoryBufferRef file, const Request &request) {
  const StringRef path = file.getBufferIdentifier();
  StringRef text = file.getBuffer();
  text.consume_front("\xEF\xBB\xBF");
  SourceMgr sources;
  sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(text, path), {});
  auto module = std::make_unique<Module>(path, request.context);
  SMDiagnostic error;
  AsmParserContext places;
  if (LLParser(text, sources, error, module.get(), nullptr, request.context, nullptr, &places)
          .Run(/*UpgradeDebugInfo=*/false, defaultLayout)) {
    request.diagnostics.error({path.str(), static_cast<uint32_t>(std::max(error.getLineNo(), 0)),
                               static_cast<uint32_t>(error.getColumnNo() + 1)},
                              error.getMessage().str());
    return {};
  }
  if (!isValid(*module, request.diagnostics)) return {};
  if (module->debug_compile_units().empty()) addLineTables(*module, places);
  return ifLayoutSuits(std::move(module), request);
}

std::unique_ptr<Module> parseBitcode(MemoryBufferRef file, const Request &request, NeedsBodies needsBodies) {
  const auto failed = [&](Error error) {
    if (!error) return false;
    request.diagnostics.error({file.getBufferIdentifier().str()}, "cannot read bitcode: " + toString(std::move(error)));
    return true;
  };
  auto module = getLazyBitcodeModule(file, request.context, false, false, ParserCallbacks(defaultLayout));
  if (failed(module.takeError())) return {};
  if (needsBodies && !needsBodies(**module)) return std::move(*module);
  for (Function &function : **module)
    if (failed(function.materialize())) return {};
  if (!isValid(**module, request.diagnostics) || failed((*module)->materializeAll())) return {};
  return ifLayoutSuits(std::move(*module), request);
}

Unit readIrText(MemoryBufferRef file, const Request &request) { return makeUnit(parseIrText(file, request)); }
Unit readBitcode(MemoryBufferRef file, const Request &request) { return makeUnit(parseBitcode(file, request)); }

} // namespace unpoint::front
