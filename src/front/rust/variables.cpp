#include "front/rust/variables.h"

#include "core/text.h"
#include "front/data_types.h"
#include "front/locations.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace unpoint::front::rust {
namespace {

/// Far more than any device has locations or distances.
constexpr size_t maxVariables = 256;
constexpr size_t maxLanes = 4;

Field::Kind kindOf(const DIBasicType &type) {
  switch (type.getEncoding()) {
  case dwarf::DW_ATE_boolean: return Field::Kind::Bool;
  case dwarf::DW_ATE_float: return Field::Kind::Float;
  case dwarf::DW_ATE_signed: return Field::Kind::Signed;
  default: return Field::Kind::Unsigned;
  }
}

bool isArray(const DIType &type) { return type.getTag() == dwarf::DW_TAG_array_type; }

/// Or an enum without payloads.
bool isNumber(const DIType &type) { return isa<DIBasicType>(type) || type.getTag() == dwarf::DW_TAG_enumeration_type; }

bool isFromGlam(const DIType &type) { return crateOf(type) == "glam"; }

/// Whether its fields are named as those of a vector or a tuple are.
bool namesLanes(const DICompositeType &type) {
  std::string names;
  for (const DINode *node : type.getElements())
    if (const auto *member = dyn_cast<DIDerivedType>(node)) names += member->getName();
  const auto hasThem = [&](StringRef lanes) { return lanes.starts_with(names); };
  return any_of(std::array{"xyzw", "rgba", "uvw", "stpq", "__0__1__2__3"}, hasThem);
}

/// As a vector or matrix type may.
bool wrapsArray(const DIType &type) {
  const auto *composite = dyn_cast<DICompositeType>(&type);
  if (!composite || composite->getElements().size() != 1) return false;
  const auto *member = dyn_cast<DIDerivedType>(composite->getElements()[0]);
  return member && isArray(*member->getBaseType());
}

std::string spellingOf(const DIType &type) {
  if (!isArray(type)) return type.getName().str();
  const DIType &element = *cast<DICompositeType>(type).getBaseType();
  return concat('[', spellingOf(element), "; ", sizeOf(type) / std::max(sizeOf(element), 1U), ']');
}

void applyWord(StageVariable &variable, StringRef word) {
  if (word == "flat") variable.interpolation = StageVariable::Interpolation::Flat;
  if (word == "no_perspective") variable.interpolation = StageVariable::Interpolation::Linear;
  if (word == "centroid") variable.sampling = StageVariable::Sampling::Centroid;
  if (word == "per_sample") variable.sampling = StageVariable::Sampling::Sample;
  if (word == "invariant") variable.isInvariant = true;
  variable.builtIn = builtInNamed(word).value_or(variable.builtIn);
}

StageVariable::Number numberOf(Field::Kind kind) {
  if (kind == Field::Kind::Float) return StageVariable::Number::Float;
  return kind == Field::Kind::Signed ? StageVariable::Number::Signed : StageVariable::Number::Unsigned;
}

DataType describe(const DIType &type, TypeBudget &budget) {
  using Kind = DataType::Kind;
  return budget.spend(sizeOf(type), [&]() -> DataType {
    if (!sizeOf(type)) return {Kind::Struct};
    if (const auto *number = dyn_cast<DIBasicType>(&type)) return numberType(kindOf(*number), sizeOf(type));
    const auto *composite = dyn_cast<DICompositeType>(&type);
    if (!composite) return {Kind::Pointer};
    if (const DIType *base = composite->getBaseType()) // of an array, or of an enum without payloads
      return isArray(type) ? arrayType(describe(*base, budget), sizeOf(type) / sizeOf(*base), sizeOf(*base))
                           : describe(*base, budget);
    DataType whole{type.getTag() == dwarf::DW_TAG_union_type ? Kind::Union : Kind::Struct};
    for (const DINode *part : composite->getElements()) {
      const auto *member = dyn_cast<DIDerivedType>(part);
      if (!member) return {};
      StringRef name = member->getName();
      if (name.size() > 2 && isDigit(name[2])) name.consume_front("__"); // of a tuple
      addMember(whole, describe(*member->getBaseType(), budget), name.str(), member->getOffsetInBits() / 8);
    }
    return whole;
  });
}

} // namespace

// Numbers and arrays state no alignment. Theirs divides their size.
uint32_t alignmentOf(const DIType &type) {
  if (type.getAlignInBytes()) return type.getAlignInBytes();
  return MinAlign(sizeOf(type), 16);
}

StringRef crateOf(const DIScope &item) {
  StringRef outermost;
  for (const DIScope *scope = item.getScope(); scope; scope = scope->getScope())
    if (isa<DINamespace>(scope)) outermost = scope->getName();
  return outermost;
}

const DIType &firstParameterOf(const DIType &generic) {
  return *cast<DICompositeType>(generic).getTemplateParams()[0]->getType();
}

DataType dataTypeOf(const DIType &type) {
  TypeBudget budget;
  return describe(type, budget);
}

Marks::Marks(const ConstantReader &records, uint64_t start)
    : name(records.text(start).value_or("")), words(records.text(start + 16).value_or("")),
      location(records.specified(start + 32)), blendSource(records.specified(start + 36)) {}

void collectFieldMarks(Module &crate, FieldMarks &marks) {
  for (GlobalVariable &variable : crate.globals()) {
    if (variable.getSection() != ".unpoint.fields") continue;
    SmallVector<DIGlobalVariableExpression *, 1> descriptions;
    variable.getDebugInfo(descriptions);
    if (descriptions.empty()) continue;
    const auto &subject = cast<DICompositeType>(firstParameterOf(*descriptions.front()->getVariable()->getType()));
    const ConstantReader record(&variable, crate.getDataLayout());
    const ConstantReader fields(record.pointer(0), crate.getDataLayout());
    std::vector<Marks> &list = marks[subject.getIdentifier()];
    while (list.size() < record.number(8, 8).value_or(0)) list.emplace_back(fields, list.size() * Marks::bytes);
  }
}

/// A value or a piece of one.
struct VariableList::Part {
  const DIType *type;
  uint32_t offset = 0;
  StageVariable variable; ///< its name, the marks on it and around it, and as `link` its path from the parameter
  /// The name is still the parameter's, which those of fields replace: they are what two stages have in common.
  bool isOutermost = true;
  bool isField = false;
};

VariableList::VariableList(const FieldMarks &fieldMarks, Port port, bool isPositional)
    : fieldMarks(fieldMarks), port(port), isPositional(isPositional) {
  if (isPositional) nextLocation = 0;
}

void VariableList::add(const DIType &type, const Marks &marks) {
  Part whole{.type = &type, .isOutermost = !isPositional};
  // An underscore only says that the function does not use the parameter.
  whole.variable.name = isPositional ? marks.name : StringRef(marks.name).ltrim('_').str();
  if (whole.variable.name.empty()) whole.variable.name = concat("input", variables.size());
  const std::string parameter = whole.variable.link = whole.variable.name;
  const size_t first = variables.size();
  addMarked(std::move(whole), marks);
  const bool keepsPath = port == Port::FragmentInput && wrapsArray(type) && !hasMarks(type);
  for (StageVariable &variable : drop_begin(variables, first)) {
    std::string other = std::exchange(variable.link, {});
    if (other == variable.name || (port != Port::VertexInput && port != Port::FragmentInput)) continue;
    if (keepsPath) std::swap(variable.name, other);
    offerOtherName(variable, parameter, other);
  }
}

bool VariableList::hasMarks(const DIType &type) const {
  SetVector<const DIType *> held;
  held.insert(&type);
  for (size_t next = 0; next < held.size(); ++next) {
    const auto *composite = dyn_cast_or_null<DICompositeType>(held[next]);
    if (!composite) continue;
    if (fieldMarks.contains(composite->getIdentifier())) return true;
    for (const DINode *node : composite->getElements())
      if (const auto *member = dyn_cast<DIDerivedType>(node)) held.insert(member->getBaseType());
  }
  return false;
}

void VariableList::addMarked(Part part, const Marks &marks) {
  for (const StringRef word : split(marks.words, ' ')) applyWord(part.variable, word);
  part.variable.blendSource = marks.blendSource.value_or(part.variable.blendSource);
  const std::optional<uint32_t> outer = nextLocation;
  if (marks.location) nextLocation = marks.location;
  addUnmarked(part);
  if (marks.location && !isPositional) nextLocation = outer;
}

void VariableList::addUnmarked(const Part &part) {
  if (!sizeOf(*part.type) || !obstacle.empty()) return;
  // A fragment stage may take the vertex stage's whole result. What does not reach it reads as 0.
  const StageBuiltIn builtIn = part.variable.builtIn;
  if (port == Port::FragmentInput && part.isField && isBuiltIn(part.variable) && !existsAt(builtIn, port) &&
      existsAt(builtIn, Port::VertexOutput))
    return;
  const auto *composite = dyn_cast<DICompositeType>(part.type);
  if (!composite || isNumber(*composite) || isVector(part, *composite) || isBuiltIn(part.variable))
    return addVariable(part);
  if (!isArray(*composite)) return addMembers(part, *composite);

  const uint32_t stride = sizeOf(*composite->getBaseType());
  for (uint32_t index = 0; index < sizeOf(*composite) / stride && obstacle.empty(); ++index) {
    Part element{composite->getBaseType(), part.offset + index * stride, part.variable, false};
    element.variable.name += concat('[', index, ']');
    element.variable.link += concat('[', index, ']');
    addUnmarked(element);
  }
}

void VariableList::addMembers(const Part &part, const DICompositeType &type) {
  const auto marks = fieldMarks.find(type.getIdentifier());
  for (const DINode *node : type.getElements()) {
    const auto *member = dyn_cast<DIDerivedType>(node);
    if (!member || type.getTag() != dwarf::DW_TAG_structure_type) {
      obstacle = concat('\'', part.variable.name, "' is a union, or an enum with a payload");
      return;
    }
    Part field{member->getBaseType(), static_cast<uint32_t>(part.offset + member->getOffsetInBits() / 8), part.variable,
               part.isOutermost && !isFromGlam(type), true};
    StringRef name = member->getName();
    if (name.size() > 2 && isDigit(name[2]) && name.consume_front("__")) { // of a tuple
      const std::string step = type.getElements().size() > 1 ? concat('.', name) : "";
      field.variable.name += step;
      field.variable.link += step;
    } else {
      field.variable.link += concat('.', name);
      field.variable.name = field.isOutermost ? name.str() : concat(part.variable.name, '.', name);
      field.isOutermost = false;
    }
    const auto own = marks == fieldMarks.end() ? ArrayRef<Marks>() : ArrayRef(marks->second);
    if (const Marks *found = std::ranges::find(own, member->getName(), &Marks::name); found != own.end())
      addMarked(std::move(field), *found);
    else
      addUnmarked(field);
  }
}

bool VariableList::isVector(const Part &part, const DICompositeType &type) const {
  if ((isPositional && !isFromGlam(type)) || fieldMarks.contains(type.getIdentifier())) return false;
  if (isArray(type)) return isNumber(*type.getBaseType()) && sizeOf(type) <= maxLanes * sizeOf(*type.getBaseType());
  if (port == Port::FragmentInput && part.isOutermost && !namesLanes(type)) return false;
  const auto numberIn = [](const DINode *node) -> const DIType * {
    const auto *member = dyn_cast<DIDerivedType>(node);
    return member && isNumber(*member->getBaseType()) ? member->getBaseType() : nullptr;
  };
  const auto numbers = to_vector(map_range(type.getElements(), numberIn));
  return type.getTag() == dwarf::DW_TAG_structure_type && !numbers.empty() && numbers.size() <= maxLanes &&
         numbers.front() && all_equal(numbers);
}

void VariableList::addVariable(const Part &part) {
  if (variables.size() == maxVariables) {
    obstacle = concat("it has more than ", maxVariables, " inputs or outputs");
    return;
  }
  StageVariable variable = part.variable;
  variable.type = spellingOf(*part.type);
  std::vector<Field> fields = fieldsOf(dataTypeOf(*part.type), maxVariables);
  for (Field &field : fields) field.offset += part.offset;
  const auto suits = [&](const Field &field) { return field.size <= 4 && field.kind == fields.front().kind; };
  if (fields.empty() || !all_of(fields, suits)) {
    obstacle = concat('\'', variable.name, "' has the type ", variable.type,
                      ", but an input or output holds numbers of one kind, with at most 32 bits");
    return;
  }
  variable.number = numberOf(fields.front().kind);
  (isDistance(variable.builtIn) ? variable.count : variable.lanes) = fields.size();
  if (nextLocation && !isBuiltIn(variable)) variable.location = (*nextLocation)++;
  variables.push_back(std::move(variable));
  lanes.push_back(std::move(fields));
}

} // namespace unpoint::front::rust
