#include "front/clang/wanted_functions.h"

#include "front/entries.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/xxhash.h>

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
  const SourceManager &sources = scope.getParentASTContext().getSourceManager();
  for (const Decl *declaration : scope.decls()) {
    if (sources.isInSystemHeader(declaration->getLocation())) continue;
    if (isa<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(declaration) && !declaration->isTemplated())
      search(*cast<DeclContext>(declaration));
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

std::vector<Candidate> WantedFunctions::expose(llvm::function_ref<std::vector<Candidate>()> findCandidates) const {
  llvm::Module &module = *generator.GetModule();
  std::vector<llvm::Function *> statics;
  for (const std::string &symbol : symbols) {
    llvm::Function *function = module.getFunction(symbol);
    if (!function || function->isDeclaration() || !function->isDiscardableIfUnused()) continue;
    if (function->hasLocalLinkage()) statics.push_back(function);
    function->setLinkage(function->hasLocalLinkage() ? llvm::GlobalValue::ExternalLinkage
                                                     : llvm::GlobalValue::WeakODRLinkage);
  }
  std::vector<Candidate> candidates = findCandidates();
  // No other input must link to one that was static.
  for (llvm::Function *function : statics) {
    const std::string symbol = function->getName().str();
    function->setName(concat(symbol, '.', llvm::xxh3_64bits(module.getModuleIdentifier())));
    for (Candidate &candidate : candidates)
      if (candidate.kernel.function == symbol) candidate.kernel.function = function->getName();
  }
  return candidates;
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
    // A full name wins over the same plain name in a namespace.
    const auto isCloser = [&](const TemplateInstance &other) {
      return other.expression == instance.spelling && instance.expression != instance.spelling;
    };
    if (llvm::none_of(candidates, answers) && llvm::none_of(named, isCloser)) missing.push_back(instance);
  }
  return missing;
}

} // namespace unpoint::front
