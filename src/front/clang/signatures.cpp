#include "front/clang/signatures.h"

#include "core/limits.h"
#include "core/stages.h"
#include "front/clang/stages.h"
#include "front/clang/textures.h"
#include "front/entries.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Basic/SourceManager.h>
#include <clang/CodeGen/ModuleBuilder.h>

using namespace clang;

namespace unpoint::front {
namespace {

/// Lists the numbers inside a type. A union is its first member. A type with a bit-field, or with more numbers than
/// the limit, has no list.
class FieldLister {
public:
  FieldLister(const ASTContext &ast, size_t limit) : ast(ast), limit(limit) {}

  std::vector<Field> list(QualType type) { return add(type, 0) ? std::move(fields) : std::vector<Field>(); }

private:
  uint32_t sizeOf(QualType type) const { return ast.getTypeSizeInChars(type).getQuantity(); }

  bool add(QualType type, uint32_t offset) {
    if (const auto *atomic = type->getAs<AtomicType>()) return add(atomic->getValueType(), offset);
    if (const auto *array = ast.getAsConstantArrayType(type))
      return repeat(array->getElementType(), array->getZExtSize(), offset);
    if (const auto *vector = type->getAs<VectorType>())
      return !type->isExtVectorBoolType() && repeat(vector->getElementType(), vector->getNumElements(), offset);
    if (const auto *complex = type->getAs<ComplexType>()) return repeat(complex->getElementType(), 2, offset);
    if (const RecordDecl *record = type->getAsRecordDecl()) return addRecord(*record, offset);
    if (type->isIncompleteArrayType()) return false; // then the buffer is no array of this struct

    const Field::Kind kind = type->isBooleanType()                      ? Field::Kind::Bool
                             : type->isRealFloatingType()               ? Field::Kind::Float
                             : type->isSignedIntegerOrEnumerationType() ? Field::Kind::Signed
                                                                        : Field::Kind::Unsigned;
    fields.push_back({kind, sizeOf(type), offset});
    return fields.size() <= limit;
  }

  bool repeat(QualType element, uint64_t count, uint32_t offset) {
    const size_t before = fields.size();
    // If the first element has no numbers, none has.
    for (uint64_t index = 0; index < count && (index == 0 || fields.size() > before); ++index)
      if (!add(element, offset + index * sizeOf(element))) return false;
    return true;
  }

  bool addRecord(const RecordDecl &record, uint32_t offset) {
    const ASTRecordLayout &layout = ast.getASTRecordLayout(&record);
    if (const auto *derived = dyn_cast<CXXRecordDecl>(&record)) {
      if (derived->isDynamicClass()) return false;
      for (const CXXBaseSpecifier &base : derived->bases())
        if (!add(base.getType(),
                 offset + layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl()).getQuantity()))
          return false;
    }
    for (const FieldDecl *member : record.fields()) {
      const uint64_t bits = layout.getFieldOffset(member->getFieldIndex());
      if (member->isBitField() || !add(member->getType(), offset + bits / ast.getCharWidth())) return false;
      if (record.isUnion()) break;
    }
    return true;
  }

  const ASTContext &ast;
  size_t limit;
  std::vector<Field> fields;
};

Argument describe(const ParmVarDecl &parameter) {
  const ASTContext &ast = parameter.getASTContext();
  QualType type = ast.removeAddrSpaceQualType(parameter.getType());
  Argument argument{.name = parameter.getNameAsString(), .kind = Argument::Kind::Value};
  argument.type = type.getAsString(ast.getPrintingPolicy());
  if (describeHandle(type, argument)) return argument;
  if (type->isPointerType() || type->isReferenceType()) {
    type = type->getPointeeType();
    const bool isLocal = type.getAddressSpace() == LangAS::opencl_local;
    argument.kind = isLocal ? Argument::Kind::Workgroup : Argument::Kind::Buffer;
  }
  if (type->isIncompleteType() || type->isFunctionType() || !type->isConstantSizeType()) return argument;

  argument.alignment = ast.getTypeAlignInChars(type).getQuantity();
  if (argument.kind == Argument::Kind::Workgroup) return argument;
  argument.size = std::min<uint64_t>(ast.getTypeSizeInChars(type).getQuantity(), UINT32_MAX);
  argument.fields =
      FieldLister(ast, argument.kind == Argument::Kind::Value ? limit::parameterBytes.most : maxElementFields)
          .list(type);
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
  uint32_t &lanes = candidate.kernel.interface.subgroupSize;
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
  const size_t resultSlots = code.hasStructRetAttr() ? 1 : 0;
  return code.arg_size() == function.getNumParams() + resultSlots ? "" : "it has hidden parameters";
}

std::string nameOf(const FunctionDecl &function, bool qualified) {
  std::string name;
  llvm::raw_string_ostream out(name);
  function.getNameForDiagnostic(out, function.getASTContext().getPrintingPolicy(), qualified);
  return name;
}

Candidate describe(const FunctionDecl &function, llvm::Function &code, const Options &options) {
  Candidate candidate{.kernel = {code.getName().str(), {.name = nameOf(function, false)}}};
  EntryPoint &entry = candidate.kernel.interface;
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
  if (isStage) describeStage(candidate, function, code, isWanted);
  return candidate;
}

} // namespace

std::vector<Candidate> candidatesOf(CodeGenerator &generator, const Options &options) {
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
  for (const auto &[function, code] : functions) candidates.push_back(describe(*function, *code, options));
  return candidates;
}

} // namespace unpoint::front
