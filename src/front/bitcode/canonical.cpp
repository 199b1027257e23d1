#include "front/bitcode/canonical.h"

#include "front/bitcode/oddities.h"
#include "front/unit.h"

#include <llvm/AsmParser/AsmParserContext.h>
#include <llvm/AsmParser/LLParser.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/SourceMgr.h>

using namespace llvm;

namespace unpoint::front {
namespace {

constexpr unsigned pointerBits = 64;

struct Fault {
  std::string message;
  uint32_t line = 0;
  uint32_t column = 0;
};

/// LLVM's usual readers end the process when invalid IR has debug information, so this comes before they would.
void verify(Module &module) {
  std::string faults;
  raw_string_ostream out(faults);
  bool brokenDebugInfo = false;
  bool isBroken = verifyModule(module, &out, &brokenDebugInfo);
  if (!isBroken && brokenDebugInfo) {
    // Other metadata may still lead to it.
    StripDebugInfo(module);
    faults.clear();
    isBroken = verifyModule(module, &out);
  }
  if (isBroken) throw Fault{"invalid LLVM IR: " + StringRef(faults).rtrim().str()};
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

void checkLayout(const Module &module) {
  const bool isBigEndian = module.getDataLayout().isBigEndian();
  if (isBigEndian || usesNarrowPointers(module))
    throw Fault{concat(isBigEndian ? "the IR is big-endian" : "the IR has pointers that are not 64 bits wide",
                       "; compile it for a little-endian target with 64-bit pointers")};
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

std::unique_ptr<Module> parseText(MemoryBufferRef file, LLVMContext &context) {
  StringRef text = file.getBuffer();
  text.consume_front("\xEF\xBB\xBF");
  SourceMgr sources;
  sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(text, file.getBufferIdentifier()), {});
  auto module = std::make_unique<Module>(file.getBufferIdentifier(), context);
  SMDiagnostic error;
  AsmParserContext places;
  if (LLParser(text, sources, error, module.get(), nullptr, context, nullptr, &places)
          .Run(/*UpgradeDebugInfo=*/false, defaultLayout))
    throw Fault{error.getMessage().str(), static_cast<uint32_t>(std::max(error.getLineNo(), 0)),
                static_cast<uint32_t>(error.getColumnNo() + 1)};
  verify(*module);
  if (module->debug_compile_units().empty()) addLineTables(*module, places);
  // Without this flag the next reader drops source positions.
  module->setModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);
  return module;
}

void check(Error error) {
  if (error) throw Fault{"cannot read bitcode: " + toString(std::move(error))};
}

void skipBody(Function &function) {
  if (!function.isMaterializable()) return;
  function.dropAllReferences();
  LLVMContext &context = function.getContext();
  new UnreachableInst(context, BasicBlock::Create(context, "", &function));
}

std::unique_ptr<Module> parseBitcode(MemoryBufferRef file, IrForm form, LLVMContext &context) {
  std::unique_ptr<Module> module;
  check(getLazyBitcodeModule(file, context, false, false, ParserCallbacks(defaultLayout)).moveInto(module));
  for (Function &function : *module) {
    if (form == IrForm::Outline) skipBody(function);
    check(function.materialize());
  }
  verify(*module);
  check(module->materializeAll());
  return module;
}

} // namespace

CanonicalIr canonicalize(MemoryBufferRef file, IrForm form) {
  LLVMContext context;
  try {
    const auto module = form == IrForm::Text ? parseText(file, context) : parseBitcode(file, form, context);
    checkLayout(*module);
    if (const std::string fault = findOddFault(*module); !fault.empty()) throw Fault{"invalid LLVM IR: " + fault};
    removeOddities(*module);
    SmallVector<char, 0> bitcode;
    BitcodeWriter writer(bitcode);
    writer.writeModule(*module);
    writer.writeStrtab();
    return {{.isSound = true}, {bitcode.begin(), bitcode.end()}};
  } catch (const Fault &fault) {
    return {{.line = fault.line, .column = fault.column}, fault.message};
  }
}

} // namespace unpoint::front
