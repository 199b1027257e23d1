#include "front/clang/stage_variables.h"

#include "core/stages.h"
#include "core/text.h"
#include "front/locations.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Basic/SourceManager.h>

using namespace clang;

namespace unpoint::front {
namespace {

using Numbers = std::vector<Field>;

constexpr StringRef markPrefix = "unpoint.stage.";
constexpr size_t maxLanes = 4;
/// More than any device has, so that a huge array ends in an error at once.
constexpr size_t maxParts = size_t{4} * maxLocations;

/// A number that is not a constant of 32 bits comes out too large for any use.
uint32_t numberIn(const AnnotateAttr &mark, const ASTContext &ast) {
  Expr::EvalResult result;
  if (mark.args_size() != 1 || !(*mark.args_begin())->EvaluateAsInt(result, ast) || result.Val.getInt().isNegative())
    return INT32_MAX;
  return result.Val.getInt().getLimitedValue(INT32_MAX);
}

void applyMarks(StageVariable &variable, const Decl &declaration) {
  const ASTContext &ast = declaration.getASTContext();
  for (const AnnotateAttr *mark : declaration.specific_attrs<AnnotateAttr>()) {
    StringRef name = mark->getAnnotation();
    if (!name.consume_front(markPrefix)) continue;
    variable.builtIn = builtInNamed(name).value_or(variable.builtIn);
    if (name == "location") variable.location = numberIn(*mark, ast);
    if (name == "blend_source") variable.blendSource = numberIn(*mark, ast);
    if (name == "flat") variable.interpolation = StageVariable::Interpolation::Flat;
    if (name == "no_perspective") variable.interpolation = StageVariable::Interpolation::Linear;
    if (name == "centroid") variable.sampling = StageVariable::Sampling::Centroid;
    if (name == "per_sample") variable.sampling = StageVariable::Sampling::Sample;
    variable.isInvariant |= name == "invariant";
  }
  const PresumedLoc at = ast.getSourceManager().getPresumedLoc(declaration.getLocation());
  if (at.isValid()) variable.position = {at.getFilename(), at.getLine(), at.getColumn()};
}

/// A base, a member or an element.
struct Member {
  QualType type;
  uint32_t offset;
  std::string name; ///< empty for a base and an anonymous struct; an element's is its subscript
  const FieldDecl *declaration = nullptr;
};

class Splitter {
public:
  explicit Splitter(const ASTContext &ast) : ast(ast) {}

  StageParts result;

  /// `like` has the marks and the name of what encloses the type.
  void add(QualType type, uint32_t offset, StageVariable like) {
    if (isDistance(like.builtIn)) return addDistances(type, offset, std::move(like));
    if (const std::optional<Numbers> numbers = vectorAt(type, offset)) return addPart(type, *numbers, std::move(like));
    addMembers(type, offset, like);
  }

  void addMembers(QualType type, uint32_t offset, const StageVariable &like) {
    const std::optional<std::vector<Member>> members = membersOf(type);
    if (!members) return refuse(type, like);
    const size_t first = result.parts.size();
    for (const Member &member : *members) {
      if (!result.obstacle.empty()) return;
      StageVariable inner = like;
      const bool needsDot = member.declaration && !member.name.empty() && !like.name.empty();
      if (like.name.empty() || !wrapsArray(type)) inner.name += concat(needsDot ? "." : "", member.name);
      if (like.location) *inner.location += result.parts.size() - first;
      if (member.declaration) applyMarks(inner, *member.declaration);
      if (member.name.empty() && !isBuiltIn(inner) && namesItsMembers(member.type))
        addMembers(member.type, offset + member.offset, inner);
      else
        add(member.type, offset + member.offset, std::move(inner));
    }
  }

  /// As a matrix class does. Its elements then need no name but their subscripts.
  bool wrapsArray(QualType type) const {
    const std::optional<std::vector<Member>> members = type->isRecordType() ? membersOf(type) : std::nullopt;
    return members && members->size() == 1 && members->front().type->isArrayType();
  }

  /// The name of the array that it wraps, unless that has a mark.
  std::optional<std::string> plainArrayIn(QualType type) const {
    if (!wrapsArray(type)) return std::nullopt;
    const Member array = membersOf(type)->front();
    return hasStageMark(*array.declaration) ? std::nullopt : std::optional(array.name);
  }

  /// Whether it is a struct whose members have names of their own, rather than the letters of a vector's lanes.
  bool namesItsMembers(QualType type) const {
    if (!type->isRecordType() || !membersOf(type)) return false;
    const std::vector<Member> members = withInherited(type);
    std::string letters;
    for (const Member &member : members) letters += member.name.starts_with('_') ? "" : member.name;
    const bool hasAnonymous = llvm::any_of(members, [](const Member &member) { return member.name.empty(); });
    return llvm::none_of(std::array<StringRef, 4>{"xyzw", "rgba", "uvw", "stpq"}, [&](StringRef lanes) {
      return letters.size() <= members.size() && (hasAnonymous ? lanes.contains(letters) : lanes.starts_with(letters));
    });
  }

  /// The numbers of a scalar, or of a type that holds nothing but up to four of one kind.
  std::optional<Numbers> vectorAt(QualType type, uint32_t offset) const {
    if (const std::optional<Field> number = numberAt(type, offset)) return Numbers{*number};
    const std::optional<std::vector<Member>> members = membersOf(type);
    if (!members || members->empty() || members->size() > maxLanes) return std::nullopt;
    Numbers numbers;
    for (const Member &member : *members) {
      if (member.declaration && hasStageMark(*member.declaration)) return std::nullopt;
      const std::optional<Numbers> inner = vectorAt(member.type, offset + member.offset);
      if (!inner || (inner->size() > 1 && members->size() > 1 && !lendsLanes(member))) return std::nullopt;
      llvm::append_range(numbers, *inner);
    }
    if (numbers.size() > maxLanes) return std::nullopt;
    const auto isLikeFirst = [&](const Field &it) { return it.kind == numbers[0].kind && it.size == numbers[0].size; };
    return llvm::all_of(numbers, isLikeFirst) ? std::optional(numbers) : std::nullopt;
  }

private:
  /// Its members, with those of its bases in their place. The offsets are of no use.
  std::vector<Member> withInherited(QualType type) const {
    std::vector<Member> all;
    for (const Member &member : membersOf(type).value_or(std::vector<Member>()))
      llvm::append_range(all, member.declaration ? std::vector{member} : withInherited(member.type));
    return all;
  }

  /// Whether it is a base or an anonymous member whose numbers the source names as those of the enclosing struct.
  bool lendsLanes(const Member &member) const {
    if (!member.name.empty()) return false;
    if (const RecordDecl *record = member.type->getAsRecordDecl(); record && record->isUnion())
      return llvm::any_of(record->fields(), [](const FieldDecl *field) { return field->isAnonymousStructOrUnion(); });
    return llvm::all_of(withInherited(member.type), [&](const Member &inner) {
      return inner.name.empty() ? lendsLanes(inner) || vectorAt(inner.type, 0).value_or(Numbers()).size() == 1
                                : numberAt(inner.type, 0).has_value();
    });
  }

  uint32_t sizeOf(QualType type) const { return ast.getTypeSizeInChars(type).getQuantity(); }

  std::optional<Field> numberAt(QualType type, uint32_t offset) const {
    const bool isFloat = type->isRealFloatingType() && !type->isBFloat16Type();
    if ((!isFloat && !type->isIntegralOrEnumerationType()) || type->isBitIntType() || sizeOf(type) > 4)
      return std::nullopt;
    return Field{type->isBooleanType()                      ? Field::Kind::Bool
                 : isFloat                                  ? Field::Kind::Float
                 : type->isSignedIntegerOrEnumerationType() ? Field::Kind::Signed
                                                            : Field::Kind::Unsigned,
                 sizeOf(type), offset};
  }

  std::vector<Member> elements(QualType element, uint64_t count) const {
    std::vector<Member> members;
    for (uint32_t index = 0; index < std::min<uint64_t>(count, maxParts + 1); ++index)
      members.push_back({element, index * sizeOf(element), concat('[', index, ']')});
    return members;
  }

  /// A union is its first member.
  std::optional<std::vector<Member>> membersOf(QualType type) const {
    if (const auto *array = ast.getAsConstantArrayType(type))
      return elements(array->getElementType(), array->getZExtSize());
    if (const auto *vector = type->getAs<VectorType>(); vector && !type->isExtVectorBoolType())
      return elements(vector->getElementType(), vector->getNumElements());
    const RecordDecl *record = type->getAsRecordDecl();
    if (!record || type->isIncompleteType()) return std::nullopt;
    const ASTRecordLayout &layout = ast.getASTRecordLayout(record);
    std::vector<Member> members;
    if (const auto *derived = dyn_cast<CXXRecordDecl>(record)) {
      if (derived->isDynamicClass()) return std::nullopt;
      for (const CXXBaseSpecifier &base : derived->bases())
        if (const CXXRecordDecl *parent = base.getType()->getAsCXXRecordDecl(); !parent->isEmpty())
          members.push_back({base.getType(), static_cast<uint32_t>(layout.getBaseClassOffset(parent).getQuantity())});
    }
    for (const FieldDecl *field : record->fields()) {
      if (field->isBitField()) return std::nullopt;
      const auto offset = static_cast<uint32_t>(layout.getFieldOffset(field->getFieldIndex()) / ast.getCharWidth());
      members.push_back({field->getType(), offset, field->getNameAsString(), field});
      if (record->isUnion()) break;
    }
    return members;
  }

  std::string spell(QualType type) const { return type.getUnqualifiedType().getAsString(ast.getPrintingPolicy()); }

  void addPart(QualType type, const Numbers &numbers, StageVariable variable) {
    variable.type = spell(type);
    variable.number = numbers[0].kind == Field::Kind::Float    ? StageVariable::Number::Float
                      : numbers[0].kind == Field::Kind::Signed ? StageVariable::Number::Signed
                                                               : StageVariable::Number::Unsigned;
    (isDistance(variable.builtIn) ? variable.count : variable.lanes) = numbers.size();
    if (isBuiltIn(variable)) variable.location.reset();
    result.parts.push_back({std::move(variable), numbers});
    if (result.parts.size() > maxParts) result.obstacle = "it has more inputs or outputs than any device";
  }

  void addDistances(QualType type, uint32_t offset, StageVariable like) {
    Splitter inner(ast);
    inner.add(type, offset, {.name = like.name});
    Numbers numbers;
    for (const StagePart &part : inner.result.parts) llvm::append_range(numbers, part.numbers);
    if (numbers.empty() || !inner.result.obstacle.empty()) return refuse(type, like);
    addPart(type, numbers, std::move(like));
  }

  void refuse(QualType type, const StageVariable &like) {
    result.obstacle =
        concat(like.name.empty() ? "an input or output" : concat('\'', like.name, '\''), " has the type '", spell(type),
               "', but only numbers of up to 32 bits, in plain structs and arrays, ", "enter or leave a stage");
  }

  const ASTContext &ast;
};

} // namespace

bool hasStageMark(const Decl &declaration) {
  return llvm::any_of(declaration.specific_attrs<AnnotateAttr>(),
                      [](const AnnotateAttr *mark) { return mark->getAnnotation().starts_with(markPrefix); });
}

StageParts stagePartsOf(const DeclaratorDecl &declaration, Stage stage) {
  const auto *function = dyn_cast<FunctionDecl>(&declaration);
  const QualType type = function ? function->getReturnType() : declaration.getType().getNonReferenceType();
  if (type->isVoidType()) return {};
  if (!function && declaration.getType()->isLValueReferenceType() && !type.isConstant(declaration.getASTContext()))
    return {.obstacle = concat("the input '", declaration.getNameAsString(),
                               "' is a reference that is not const; a stage returns its outputs")};
  Splitter splitter(declaration.getASTContext());
  StageVariable like;
  applyMarks(like, declaration);
  // `struct { float fog, height; }` is two varyings, since the vertex stage's result has them side by side.
  const bool isVarying = !function && abilitiesOf(stage).readsVaryings && !isBuiltIn(like);
  const std::optional<std::string> array =
      isVarying && declaration.getIdentifier() ? splitter.plainArrayIn(type) : std::nullopt;
  const bool holdsVaryings = isVarying && !array && splitter.namesItsMembers(type);
  const bool isOne = isDistance(like.builtIn) || (splitter.vectorAt(type, 0) && !holdsVaryings);
  if (isOne && function && abilitiesOf(stage).feedsRasterizer && !isBuiltIn(like))
    like.builtIn = StageBuiltIn::Position;
  const bool isMatrixAttribute = !function && abilitiesOf(stage).readsAttributes && splitter.wrapsArray(type);
  if (isOne || isMatrixAttribute || array || !type->isRecordType())
    like.name = !function         ? declaration.getNameAsString()
                : isBuiltIn(like) ? std::string(nameOf(like.builtIn))
                                  : "color";
  if (isOne)
    splitter.add(type, 0, like);
  else
    splitter.addMembers(type, 0, like);
  if (const std::string parameter = declaration.getNameAsString(); !function && !parameter.empty())
    for (StagePart &part : splitter.result.parts) {
      const std::string &name = part.variable.name;
      if (array) offerOtherName(part.variable, parameter, *array + name.substr(parameter.size()));
      if (like.name.empty()) offerOtherName(part.variable, parameter, concat(parameter, '.', name));
    }
  return std::move(splitter.result);
}

} // namespace unpoint::front
