#pragma once

#include "back/text/folding.h"

namespace unpoint::back::text {

/// Decides where each variable of a function is declared: in the innermost block that holds all its accesses, just
/// before the first. One that might carry a value from one iteration of a loop to the next stays outside every loop.
class Locals {
public:
  struct Scope {
    BlockId block;
    ValueId first; ///< the first and last statements of that block that hold an access
    ValueId last;
    bool startsWithStore = false; ///< `first` assigns it, and so can be its declaration
    bool precise = false;         ///< it is assigned arithmetic that must not be contracted
  };

  Locals(const Module &module, const Function &function, const Folding &folding);

  bool contains(VariableId variable) const { return scopes.contains(variable); }
  bool isDeclaredIn(VariableId variable, BlockId block) const {
    return contains(variable) && scopeOf(variable).block == block;
  }
  const Scope &scopeOf(VariableId variable) const { return scopes.at(variable); }
  /// Those that need a declaration of their own before a statement.
  std::vector<VariableId> declaredBefore(ValueId statement) const;
  /// Whether the statement is a store that also declares its variable.
  bool isDeclaration(ValueId statement) const;

private:
  const Function &function;
  std::map<VariableId, Scope> scopes;
  std::multimap<ValueId, VariableId> bareDeclarations;
};

} // namespace unpoint::back::text
