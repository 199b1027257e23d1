#pragma once

#include "core/target.h"
#include "shader/builder.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Module.h>

namespace unpoint::structure {

/// What one entry point's LLVM types, variables, functions and files have become in the shader module.
class Symbols {
public:
  Symbols(shader::Module &module, const EntryPoint &entry, const LanguageTraits &language)
      : module(module), entry(entry), language(language) {}

  shader::Scalar scalarOf(const llvm::Type *type) const;
  /// None for `void`.
  shader::TypeId typeOf(const llvm::Type *type);
  /// Declares the variable for a global or an `alloca` on first use.
  shader::VariableId variableOf(const llvm::Value &object, shader::Builder &builder);
  /// Likewise for a texture or sampler, by its index as in `ir::TextureOperation`.
  shader::VariableId handleOf(uint32_t index);
  shader::Location locationOf(const llvm::Instruction &instruction);

  shader::Module &module;
  llvm::DenseMap<const llvm::Function *, shader::FunctionId> functions;

private:
  shader::Variable describe(const llvm::GlobalVariable &global);

  llvm::DenseMap<const llvm::Value *, shader::VariableId> variables;
  llvm::DenseMap<const llvm::DIFile *, std::optional<uint32_t>> files; ///< none for a library's
  llvm::DenseMap<uint32_t, shader::VariableId> handles;
  const EntryPoint &entry;
  const LanguageTraits &language;
};

/// The name in the source, without what LLVM has added to it.
std::string sourceName(const llvm::Value &value);

/// The bits of a scalar constant; zero if it is undefined.
uint64_t bitsOf(const llvm::Constant &constant);

} // namespace unpoint::structure
