#include "front/clang/workgroup_variables.h"

#include "ir/memory.h"

#include <clang/AST/ExprCXX.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

using namespace clang;

namespace unpoint::front {
namespace {

bool isInitialized(const VarDecl &variable) {
  const Expr *initializer = variable.getAnyInitializer();
  const auto *construction = dyn_cast_if_present<CXXConstructExpr>(initializer);
  if (!construction) return initializer;
  const CXXConstructorDecl &constructor = *construction->getConstructor();
  return !constructor.isDefaultConstructor() || !constructor.isTrivial() || construction->requiresZeroInitialization();
}

/// In C, the symbol of a local static is `function.name`, with a number after it if the name comes again.
bool isInitialized(StringRef symbol, CodeGenerator &generator) {
  if (const auto *variable = dyn_cast_if_present<VarDecl>(generator.GetDeclForMangledName(symbol)))
    return isInitialized(*variable);
  const auto [scope, rest] = symbol.split('.');
  const auto *function = dyn_cast_if_present<FunctionDecl>(generator.GetDeclForMangledName(scope));
  if (!function || !function->getDefinition()) return true;
  return llvm::any_of(function->getDefinition()->decls(), [name = rest.split('.').first](const Decl *declaration) {
    const auto *local = dyn_cast<VarDecl>(declaration);
    return local && local->isStaticLocal() && local->getName() == name && isInitialized(*local);
  });
}

} // namespace

void dropImplicitZeros(CodeGenerator &generator) {
  for (llvm::GlobalVariable &variable : generator.GetModule()->globals())
    if (ir::memoryOf(variable) == ir::Memory::Workgroup && variable.hasInitializer() &&
        !isInitialized(variable.getName(), generator))
      variable.setInitializer(llvm::UndefValue::get(variable.getValueType()));
}

} // namespace unpoint::front
