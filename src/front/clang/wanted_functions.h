#pragma once

#include "front/unit.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/DeclBase.h>
#include <clang/CodeGen/ModuleBuilder.h>

namespace unpoint::front {

/// An instance of a template that `--entry` names, and that the source does not make.
struct TemplateInstance {
  std::string spelling;   ///< as the option has it
  std::string expression; ///< with the template's namespaces
};

/// What makes the instances, if it follows the source.
std::string instantiationsOf(std::span<const TemplateInstance> instances);

/// Has Clang emit the functions that the options name, though nothing uses them: instances of templates, and with
/// `--map` those that are static or inline. It must come before the generator.
class WantedFunctions : public clang::ASTConsumer {
public:
  /// The source must end with the instantiations of `instances`.
  WantedFunctions(clang::CodeGenerator &generator, const SourceOptions &options,
                  std::span<const TemplateInstance> instances)
      : generator(generator), options(options), instances(instances) {}

  void HandleTranslationUnit(clang::ASTContext &ast) override;

  /// Makes them external, once the generator has finished, and gives the candidates with them.
  std::vector<Candidate> expose(llvm::function_ref<std::vector<Candidate>()> findCandidates) const;
  std::vector<std::string> spellingsOf(const clang::FunctionDecl &function) const;
  /// Those of the source's templates that the options name and no candidate answers to.
  std::vector<TemplateInstance> missingFrom(std::span<const Candidate> candidates) const;

private:
  void search(const clang::DeclContext &scope);
  void want(const clang::FunctionDecl &function);

  clang::CodeGenerator &generator;
  const SourceOptions &options;
  std::span<const TemplateInstance> instances;
  std::vector<std::string> symbols;
  std::vector<std::pair<const clang::FunctionDecl *, std::string>> spellings;
  std::vector<TemplateInstance> named;
};

} // namespace unpoint::front
