#include "front/clang/signatures.h"

#include "core/limits.h"
#include "core/stages.h"
#include "front/clang/data_types.h"
#include "front/clang/stages.h"
#include "front/clang/textures.h"
#include "front/cuda/device_code.h"
#include "front/data_types.h"
#include "front/entries.h"
#include "front/host_variables.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/Basic/SourceManager.h>
#include <clang/CodeGen/ModuleBuilder.h>

using namespace clang;

namespace unpoint::front {
namespace {

Data dataOf(QualType type, const ASTContext &ast, size_t fieldLimit) {
  DataType described = dataTypeOf(type, ast);
  const uint32_t alignment = described.size ? ast.getTypeAlignInChars(type).getQuantity() : 1;
  return front::dataOf(std::move(described), alignment, fieldLimit);
}

Argument describe(const ParmVarDecl &parameter) {
  const ASTContext &ast = parameter.getASTContext();
  const QualType type = ast.removeAddrSpaceQualType(parameter.getType());
  Argument argument{.name = parameter.getNameAsString(), .type = type.getAsString(ast.getPrintingPolicy())};
  if (describeHandle(type, argument)) return argument;
  if (!type->isPointerType() && !type->isReferenceType())
    argument.form = ValueArgument{dataOf(type, ast, limit::parameterBytes.most)};
  else if (type->getPointeeType().getAddressSpace() == LangAS::opencl_local)
    argument.form = WorkgroupArgument();
  else
    argument.form = BufferArgument{.element = dataOf(type->getPointeeType(), ast, maxElementFields),
                                   .isConstant = type->getPointeeType().isConstant(ast),
                                   .isReference = type->isReferenceType()};
  return argument;
}

/// An extent that is no positive 32-bit number comes out as zero.
Size3 evaluateSize(ArrayRef<const Expr *> extents, const ASTContext &ast) {
  Size3 size = {1, 1, 1};
  for (auto [extent, expression] : zip(size, extents)) {
    Expr::EvalResult result;
    const bool fits = expression->EvaluateAsInt(result, ast) && result.Val.getInt().isStrictlyPositive() &&
                      result.Val.getInt().isIntN(32);
    extent = fits ? result.Val.getInt().getZExtValue() : 0;
  }
  return size;
}

void readMarks(Candidate &candidate, const FunctionDecl &function) {
  const ASTContext &ast = function.getASTContext();
  candidate.marked = function.hasAttr<DeviceKernelAttr>();
  if (const auto *size = function.getAttr<ReqdWorkGroupSizeAttr>())
    candidate.workgroupSize = evaluateSize({size->getXDim(), size->getYDim(), size->getZDim()}, ast);
  uint32_t &lanes = candidate.kernel.signature.subgroupSize;
  if (function.hasAttr<CUDAGlobalAttr>()) candidate.marked = true, lanes = cuda::warpSize;
  if (const auto *size = function.getAttr<OpenCLIntelReqdSubGroupSizeAttr>()) lanes = size->getSubGroupSize();
  for (const AnnotateAttr *mark : function.specific_attrs<AnnotateAttr>()) {
    candidate.marked |= mark->getAnnotation() == "unpoint.kernel";
    if (mark->getAnnotation() == "unpoint.workgroup_size")
      candidate.workgroupSize = evaluateSize(SmallVector<const Expr *>(mark->args()), ast);
    if (mark->getAnnotation() == "unpoint.subgroup_size") {
      const uint32_t given = evaluateSize(SmallVector<const Expr *>(mark->args()), ast)[0];
      lanes = given ? given : UINT32_MAX; // 0 would demand nothing
    }
  }
}

std::string obstacleOf(const FunctionDecl &function, const llvm::Function &code) {
  if (code.isDiscardableIfUnused()) return "it is static or inline";
  if (const auto *method = dyn_cast<CXXMethodDecl>(&function); method && method->isInstance())
    return "it is a member function";
  if (function.isVariadic()) return "it is variadic";
  for (const ParmVarDecl *parameter : function.parameters())
    if (Argument handle; parameter->getType()->isOpenCLSpecificType() && !describeHandle(parameter->getType(), handle))
      return concat("the type of '", parameter->getNameAsString(), "' is not supported");
  for (const ParmVarDecl *parameter : function.parameters())
    if (parameter->isKNRPromoted() && parameter->getType()->isRealFloatingType())
      return concat("it has no prototype, so '", parameter->getNameAsString(), "' is passed as a double");
  const size_t resultSlots = code.hasStructRetAttr() ? 1 : 0;
  return code.arg_size() == function.getNumParams() + resultSlots ? "" : "it has hidden parameters";
}

std::string nameOf(const FunctionDecl &function, bool qualified) {
  std::string name;
  llvm::raw_string_ostream out(name);
  function.getNameForDiagnostic(out, function.getASTContext().getPrintingPolicy(), qualified);
  return name;
}

Candidate describe(const FunctionDecl &function, llvm::Function &code, const SourceOptions &options,
                   const WantedFunctions &wanted) {
  Candidate candidate{.kernel = {code.getName().str(), {.name = nameOf(function, false)}},
                      .spellings = wanted.spellingsOf(function)};
  Signature &entry = candidate.kernel.signature;
  const PresumedLoc at = function.getASTContext().getSourceManager().getPresumedLoc(function.getLocation());
  if (at.isValid()) entry.position = {at.getFilename(), at.getLine(), at.getColumn()};
  candidate.qualifiedName = nameOf(function, true);
  entry.stage = stageOf(function);
  const bool isStage = draws(entry.stage);
  candidate.returnsValue = !isStage && !function.getReturnType()->isVoidType();
  candidate.obstacle = obstacleOf(function, code);
  readMarks(candidate, function);
  candidate.marked |= isStage;
  if (isStage) candidate.kernel.function += ".stage";
  const bool isWanted = isChosen(candidate, options);
  for (const ParmVarDecl *parameter : function.parameters())
    if (isWanted && !(isStage && isStageInput(*parameter))) entry.arguments.push_back(describe(*parameter));
  if (const QualType type = function.getReturnType();
      isWanted && candidate.returnsValue && !type->isPointerOrReferenceType())
    candidate.result = dataOf(type, function.getASTContext(), maxElementFields);
  if (isStage) describeStage(candidate, function, code, isWanted);
  return candidate;
}

} // namespace

void describeHostVariables(CodeGenerator &generator) {
  for (llvm::GlobalVariable &variable : generator.GetModule()->globals()) {
    if (!variable.hasAttribute(hostVariableMark)) continue;
    const auto *declared = dyn_cast_if_present<VarDecl>(generator.GetDeclForMangledName(variable.getName()));
    if (!declared) continue;
    const ASTContext &ast = declared->getASTContext();
    const QualType type = declared->getMostRecentDecl()->getType();
    noteHostVariableType(variable, type.getAsString(ast.getPrintingPolicy()), dataOf(type, ast, maxElementFields));
  }
}

std::vector<Candidate> candidatesOf(CodeGenerator &generator, const SourceOptions &options,
                                    const WantedFunctions &wanted) {
  std::vector<std::pair<const FunctionDecl *, llvm::Function *>> functions;
  for (llvm::Function &code : *generator.GetModule()) {
    if (code.isDeclaration()) continue;
    const auto *function = dyn_cast_or_null<FunctionDecl>(generator.GetDeclForMangledName(code.getName()));
    if (function && function->getDefinition() && (!code.isDiscardableIfUnused() || function->hasAttr<AnnotateAttr>()))
      functions.emplace_back(function->getDefinition(), &code);
  }
  llvm::sort(functions, [](const auto &a, const auto &b) {
    const SourceManager &sources = a.first->getASTContext().getSourceManager();
    if (a.first->getLocation() == b.first->getLocation()) return a.second->getName() < b.second->getName();
    return sources.isBeforeInTranslationUnit(a.first->getLocation(), b.first->getLocation());
  });

  std::vector<Candidate> candidates;
  candidates.reserve(functions.size());
  for (const auto &[function, code] : functions) candidates.push_back(describe(*function, *code, options, wanted));
  return candidates;
}

} // namespace unpoint::front
