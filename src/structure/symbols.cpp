#include "structure/symbols.h"

#include "core/diagnostics.h"
#include "ir/memory.h"
#include "ir/source.h"
#include "structure/textures.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace unpoint::structure {
namespace {

using shader::Scalar;
using shader::Space;

Space spaceOf(ir::Memory memory) {
  switch (memory) {
  case ir::Memory::Private: return Space::Private;
  case ir::Memory::Constant: return Space::Constant;
  case ir::Memory::Workgroup: return Space::Workgroup;
  case ir::Memory::Statics:
  case ir::Memory::Buffer: return Space::Storage;
  case ir::Memory::Parameters: return Space::Uniform;
  }
  internalError("unknown kind of memory");
}

/// The last word of `scope::name<T>(int)` or of a static local's `function.name.1`.
std::string lastIdentifier(StringRef qualified) {
  std::string outside;
  unsigned depth = 0;
  for (const char c : qualified) {
    depth += c == '<' || c == '(';
    if (!depth) outside += c;
    depth -= depth && (c == '>' || c == ')');
  }
  SmallVector<StringRef> words;
  SplitString(outside, words, ":. ");
  erase_if(words, [](StringRef word) { return isDigit(word.front()) || word == "i" || word == "const"; });
  return words.empty() ? "" : words.back().str();
}

} // namespace

std::string sourceName(const Value &value) {
  if (const auto *function = dyn_cast<Function>(&value)) return lastIdentifier(ir::displayName(*function));
  if (isa<GlobalValue>(value) && (value.getName().starts_with("_") || value.getName().contains('.')))
    return lastIdentifier(demangle(value.getName()));
  // What LLVM's passes call the values that they make.
  constexpr StringRef coined[] = {"invariant.op", "invariant.gep", "indvars.iv", "spec.select", "or.cond", "scevgep"};
  if (any_of(coined, [&](StringRef prefix) { return value.getName().starts_with(prefix); })) return {};
  return value.getName().split('.').first.rtrim(isa<Instruction>(value) ? "0123456789" : "").str();
}

uint64_t bitsOf(const Constant &constant) {
  if (const auto *integer = dyn_cast<ConstantInt>(&constant)) return integer->getZExtValue();
  if (const auto *real = dyn_cast<ConstantFP>(&constant)) return real->getValueAPF().bitcastToAPInt().getZExtValue();
  if (!isa<UndefValue>(constant)) internalError("a constant expression is left after lowering");
  return 0;
}

Scalar Symbols::scalarOf(const Type *type) const {
  constexpr std::pair<unsigned, Scalar> integers[] = {
      {1, Scalar::Bool}, {8, Scalar::U8}, {16, Scalar::U16}, {32, Scalar::U32}, {64, Scalar::U64}};
  for (const auto &[width, scalar] : integers)
    if (type->isIntegerTy(width)) return scalar;
  if (type->isHalfTy()) return Scalar::F16;
  if (type->isFloatTy()) return Scalar::F32;
  if (type->isDoubleTy()) return Scalar::F64;
  std::string spelling;
  raw_string_ostream(spelling) << *type;
  internalError("the type ", spelling, " is left after lowering");
}

shader::TypeId Symbols::typeOf(const Type *type) {
  if (type->isVoidTy()) return {};
  if (const auto *vector = dyn_cast<FixedVectorType>(type))
    return module.vectorType(scalarOf(vector->getElementType()), vector->getNumElements());
  if (type->isArrayTy()) return module.arrayType(typeOf(type->getArrayElementType()), type->getArrayNumElements());
  if (!type->isStructTy()) return module.scalarType(scalarOf(type));
  std::vector<shader::Member> members;
  for (const Type *member : type->subtypes()) members.push_back({"", typeOf(member)});
  return module.structType(std::move(members));
}

shader::Variable Symbols::describe(const GlobalVariable &global) {
  const Type *type = global.getValueType();
  const bool isTable = type->isArrayTy() && type->getArrayElementType()->isArrayTy();
  shader::Variable variable{.name = sourceName(global),
                            .type = typeOf(isTable ? type->getArrayElementType() : type),
                            .space = spaceOf(ir::memoryOf(global)),
                            .isTable = isTable};
  const std::optional<ir::Resource> resource = ir::resourceOf(global);
  if (resource) variable.binding = ir::bindingOf(*resource, entry);
  if (resource == ir::parameterBlock && entry.parameters->kind == ParameterBlock::Kind::PushConstant)
    variable.space = Space::PushConstant;
  if (const std::vector<std::string> names = ir::memberNamesOf(global); !names.empty()) {
    std::vector<shader::Member> members = module[variable.type].members;
    for (const auto [member, name] : zip_equal(members, names)) member.name = name;
    variable.type = module.structType(std::move(members));
  }
  if (!global.hasInitializer() || isa<UndefValue>(global.getInitializer())) return variable;
  const Constant &initializer = *global.getInitializer();
  if (!initializer.getType()->isArrayTy()) variable.initializer = {bitsOf(initializer)};
  for (unsigned index = 0; index < module[variable.type].count; ++index)
    variable.initializer.push_back(bitsOf(*initializer.getAggregateElement(index)));
  return variable;
}

shader::VariableId Symbols::variableOf(const Value &object, shader::Builder &builder) {
  shader::VariableId &id = variables[&object];
  if (id) return id;
  if (const auto *local = dyn_cast<AllocaInst>(&object))
    id = builder.newLocal(sourceName(object), typeOf(local->getAllocatedType()));
  else
    id = module.variables.add(describe(cast<GlobalVariable>(object)));
  return id;
}

shader::VariableId Symbols::handleOf(uint32_t index) {
  shader::VariableId &id = handles[index];
  if (!id) id = module.variables.add(describeHandle(entry, index, language, module));
  return id;
}

shader::Location Symbols::locationOf(const Instruction &instruction) {
  for (const DILocation *at = instruction.getDebugLoc(); at; at = at->getInlinedAt()) {
    const auto [file, isNew] = files.try_emplace(at->getFile());
    if (isNew && !ir::isLibraryFile(at->getFilename())) {
      file->second = find(module.files, at->getFilename()) - module.files.begin();
      if (file->second == module.files.size()) module.files.push_back(at->getFilename().str());
    }
    if (file->second && at->getLine()) return {*file->second, at->getLine(), at->getColumn()};
  }
  return {};
}

} // namespace unpoint::structure
