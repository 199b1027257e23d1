#pragma once

#include "back/spirv/assembler.h"
#include "shader/module.h"

namespace unpoint::back::spirv {

spv::StorageClass storageClassOf(shader::Space space);

/// Whether the variable is the only member of a block, so that a path into it starts with index 0.
bool isWrappedInBlock(const shader::Module &module, const shader::Variable &variable);

/// Declares types, constants and variables when they are first needed.
class Declarations {
public:
  Declarations(const shader::Module &module, Assembler &assembler)
      : module(module), assembler(assembler), variables(module.variables.size()), files(module.files.size()) {}

  /// The type without a layout; `void` for none.
  Word type(shader::TypeId id);
  Word type(const shader::Type &type);
  Word scalarType(shader::Scalar scalar) { return type({.scalar = scalar}); }
  Word pointerType(spv::StorageClass storage, Word pointee);
  Word constant(shader::Scalar scalar, uint64_t bits);
  Word word(Word bits) { return constant(shader::Scalar::U32, bits); }
  /// A local is declared in the current place of the code, which must be the start of its function.
  Word variable(shader::VariableId id);
  /// Of the items of a table: a physical pointer to a block.
  Word addressType(shader::VariableId table);
  Word builtIn(Op op);
  Word file(uint32_t index);

private:
  Word blockType(const shader::Variable &variable);
  Word tableType(shader::VariableId table);
  Word initializer(const shader::Variable &variable);
  void decorateBound(Word id, const shader::Variable &variable);

  const shader::Module &module;
  Assembler &assembler;
  Words variables;
  Words files;
  std::map<Op, Word> builtIns;
  std::map<shader::VariableId, Word> addressTypes;
};

} // namespace unpoint::back::spirv
