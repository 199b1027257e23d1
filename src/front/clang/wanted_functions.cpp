#include "front/clang/wanted_functions.h"

#include "front/entries.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/GlobalDecl.h>

using namespace clang;

namespace unpoint::front {
namespace {

constexpr llvm::StringLiteral variablePrefix = "__unpoint_instance_";

bool isNamed(const NamedDecl &declaration, StringRef name) {
  return declaration.getIdentifier() && name.ends_with(declaration.getName()) &&
         (name == declaration.getName() || name == declaration.getQualifiedNameAsString());
}

/// The `<...>` that ends it, unless that could be more than arguments.
StringRef templateArgumentsIn(StringRef name) {
  const StringRef arguments = name.substr(name.find('<'));
  return arguments.ends_with('>') && arguments.find_first_of(";#\\\n\r") == StringRef::npos ? arguments : "";
}

const FunctionDecl *functionIn(const VarDecl &pointer) {
  const auto *address =
      dyn_cast_if_present<UnaryOperator>(pointer.getInit() ? pointer.getInit()->IgnoreImpCasts() : nullptr);
  return address ? dyn_cast_if_present<FunctionDecl>(address->getSubExpr()->getReferencedDeclOfCallee()) : nullptr;
}

} // namespace

std::string instantiationsOf(std::span<const TemplateInstance> instances) {
  std::string text = "\n";
  for (const auto [index, instance] : llvm::enumerate(instances))
    text += concat("\n#line 1 \"--entry\"\n__attribute__((unused)) static const auto ", variablePrefix, index,
                   " =\n#line 1\n&", instance.expression, ";\n");
  return text;
}

void WantedFunctions::HandleTranslationUnit(ASTContext &ast) {
  const auto hasArguments = [](const std::string &name) { return !templateArgumentsIn(name).empty(); };
  if (!ast.getDiagnostics().hasErrorOccurred() && (options.mapsEntries || llvm::any_of(options.entries, hasArguments)))
    search(*ast.getTranslationUnitDecl());
}

void WantedFunctions::search(const DeclContext &scope) {
  for (const Decl *declaration : scope.decls()) {
    if (isa<NamespaceDecl, LinkageSpecDecl>(declaration)) search(*cast<DeclContext>(declaration));
    if (const auto *variable = dyn_cast<VarDecl>(declaration); variable && variable->getIdentifier()) {
      StringRef name = variable->getName();
      size_t index = 0;
      if (!name.consume_front(variablePrefix) || name.getAsInteger(10, index) || index >= instances.size()) continue;
      if (const FunctionDecl *function = functionIn(*variable)) {
        spellings.emplace_back(function->getCanonicalDecl(), instances[index].spelling);
        want(*function);
      }
    }
    for (const StringRef name : options.entries) {
      const auto *function = dyn_cast<FunctionDecl>(declaration);
      if (function && options.mapsEntries && function->doesThisDeclarationHaveABody() && !function->isTemplated() &&
          isNamed(*function, name))
        want(*function);
      const auto *pattern = dyn_cast<FunctionTemplateDecl>(declaration);
      const StringRef arguments = templateArgumentsIn(name);
      if (!pattern || arguments.empty() || !isNamed(*pattern, name.drop_back(arguments.size()))) continue;
      std::string qualified;
      PrintingPolicy policy = pattern->getASTContext().getPrintingPolicy();
      policy.SuppressUnwrittenScope = true;
      llvm::raw_string_ostream out(qualified);
      pattern->printQualifiedName(out, policy);
      named.push_back({name.str(), qualified + arguments.str()});
    }
  }
}

void WantedFunctions::want(const FunctionDecl &function) {
  const FunctionDecl *definition = function.getDefinition();
  if (!definition) return;
  symbols.push_back(generator.GetAddrOfGlobal(GlobalDecl(definition), /*isForDefinition=*/false)->getName().str());
}

void WantedFunctions::expose() const {
  for (const std::string &symbol : symbols) {
    llvm::Function *function = generator.GetModule()->getFunction(symbol);
    if (!function || function->isDeclaration() || !function->isDiscardableIfUnused()) continue;
    // The same instance may be in several inputs, but two static functions of one name must not become one.
    function->setLinkage(function->hasLinkOnceLinkage() ? llvm::GlobalValue::WeakODRLinkage
                                                        : llvm::GlobalValue::ExternalLinkage);
  }
}

std::vector<std::string> WantedFunctions::spellingsOf(const FunctionDecl &function) const {
  std::vector<std::string> found;
  for (const auto &[instance, spelling] : spellings)
    if (instance == function.getCanonicalDecl()) found.push_back(spelling);
  return found;
}

std::vector<TemplateInstance> WantedFunctions::missingFrom(std::span<const Candidate> candidates) const {
  std::vector<TemplateInstance> missing;
  for (const TemplateInstance &instance : named) {
    const auto answers = [&](const Candidate &candidate) {
      return candidate.obstacle.empty() && answersTo(candidate, instance.spelling);
    };
    if (llvm::none_of(candidates, answers)) missing.push_back(instance);
  }
  return missing;
}

} // namespace unpoint::front
