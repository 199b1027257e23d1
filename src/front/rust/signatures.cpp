#include "front/rust/signatures.h"

#include "front/entries.h"
#include "front/rust/constants.h"
#include "front/rust/textures.h"
#include "ir/source.h"

#include <llvm/BinaryFormat/Dwarf.h>

using namespace llvm;

namespace unpoint::front::rust {
namespace {

// The layout of the records in guest/rust/unpoint/src/entry.rs.
namespace kernel {
constexpr uint64_t function = 0, name = 8, module = 24, parameters = 40, hasSize = 56, size = 60, subgroupSize = 72;
}
namespace parameter {
constexpr uint64_t name = 0, spelling = 16, role = 32, set = 36, binding = 40, stride = 48;
}
enum class Role : uint8_t { Plain, Uniform, PushConstant };
constexpr uint32_t anyBinding = UINT32_MAX;

uint32_t sizeOf(const DIType &type) { return type.getSizeInBits() / 8; }
bool isPointer(const DIType &type) { return type.getTag() == dwarf::DW_TAG_pointer_type; }

Field::Kind kindOf(const DIBasicType &type) {
  switch (type.getEncoding()) {
  case dwarf::DW_ATE_boolean: return Field::Kind::Bool;
  case dwarf::DW_ATE_float: return Field::Kind::Float;
  case dwarf::DW_ATE_signed: return Field::Kind::Signed;
  default: return Field::Kind::Unsigned;
  }
}

/// A union is its first member. Fails for an enum with a payload, and beyond `limit` numbers.
bool appendFields(std::vector<Field> &fields, const DIType &type, uint32_t offset, size_t limit) {
  if (!sizeOf(type)) return true;
  const auto *composite = dyn_cast<DICompositeType>(&type);
  if (!composite) {
    const auto *number = dyn_cast<DIBasicType>(&type);
    fields.push_back({number ? kindOf(*number) : Field::Kind::Unsigned, sizeOf(type), offset});
    return fields.size() <= limit;
  }
  if (const DIType *element = composite->getBaseType()) { // of an array, or of an enum without payloads
    for (uint32_t at = 0; at < sizeOf(type); at += sizeOf(*element))
      if (!appendFields(fields, *element, offset + at, limit)) return false;
    return true;
  }
  for (const DINode *part : composite->getElements()) {
    const auto *member = dyn_cast<DIDerivedType>(part);
    if (!member || !appendFields(fields, *member->getBaseType(), offset + member->getOffsetInBits() / 8, limit))
      return false;
    if (type.getTag() == dwarf::DW_TAG_union_type && sizeOf(*member)) break;
  }
  return true;
}

Argument describe(const DIType &declared) {
  Argument argument{.kind = isPointer(declared) ? Argument::Kind::Buffer : Argument::Kind::Value};
  argument.type = declared.getName();
  const DIType &type = isPointer(declared) ? *cast<DIDerivedType>(declared).getBaseType() : declared;
  argument.size = sizeOf(type);
  // Numbers and arrays state no alignment. Theirs divides their size.
  argument.alignment = type.getAlignInBytes() ? type.getAlignInBytes() : MinAlign(argument.size, 16);
  if (!appendFields(argument.fields, type, 0, isPointer(declared) ? maxElementFields : argument.size))
    argument.fields.clear();
  return argument;
}

void describeArguments(Candidate &candidate, const Function &function) {
  const DISubprogram &source = *function.getSubprogram();
  std::vector<Argument> &arguments = candidate.kernel.interface.arguments;
  for (const DIType *type : drop_begin(source.getType()->getTypeArray())) {
    arguments.push_back(describe(*type));
    if (isPointer(*type))
      if (std::string obstacle = describeHandle(*cast<DIDerivedType>(type)->getBaseType(), arguments.back());
          !obstacle.empty())
        candidate.obstacle = std::move(obstacle);
    const bool isWidePointer =
        !isPointer(*type) && (type->getName().starts_with("&") || type->getName().starts_with("*"));
    if (isWidePointer) candidate.obstacle = "a slice must be written `&[T]` or `&mut [T]`, in a #[kernel] function";
    if (!sizeOf(*type)) candidate.obstacle = "a parameter has no size";
  }
  if (candidate.obstacle.empty() && arguments.size() != function.arg_size())
    candidate.obstacle = "Rust passes its parameters in pieces; mark it #[kernel] or extern \"C\"";
  for (const DINode *node : source.getRetainedNodes())
    if (const auto *variable = dyn_cast<DILocalVariable>(node))
      if (variable->getArg() && variable->getArg() <= arguments.size() && variable->getScope() == &source)
        arguments[variable->getArg() - 1].name = variable->getName();
}

std::string withoutCrate(StringRef path) { return path.split("::").second.str(); }

Candidate describeUnmarked(const Function &function, const Options &options) {
  const DISubprogram &source = *function.getSubprogram();
  const bool isMangled = function.getName().starts_with("_R");
  Candidate candidate{.kernel = {function.getName().str()}};
  candidate.kernel.interface = {.name = (isMangled ? source.getName() : function.getName()).str(),
                                .position = ir::positionOf(function)};
  if (isMangled) candidate.qualifiedName = withoutCrate(ir::displayName(function));
  candidate.returnsValue = !function.getReturnType()->isVoidTy() || function.hasStructRetAttr();
  if (isChosen(candidate, options)) describeArguments(candidate, function);
  return candidate;
}

void applyRecord(EntryPoint &entry, Argument &argument, const ConstantReader &records, uint64_t start) {
  const auto word = [&](uint64_t offset) {
    return static_cast<uint32_t>(records.number(start + offset, 4).value_or(0));
  };
  argument.name = records.text(start + parameter::name).value_or("");
  argument.type = records.text(start + parameter::spelling).value_or("");
  if (word(parameter::binding) != anyBinding) argument.binding = {word(parameter::set), word(parameter::binding)};
  const auto role = static_cast<Role>(word(parameter::role));
  if (role == Role::Uniform) argument.isUniform = true;
  if (role == Role::PushConstant) entry.parameters = {.kind = ParameterBlock::Kind::PushConstant};
}

Candidate describeMarked(Function &function, const ConstantReader &record) {
  const std::string name = record.text(kernel::name).value_or("");
  const std::string path = concat(record.text(kernel::module).value_or(""), "::", name);
  function.setName("entry " + path);
  function.setLinkage(GlobalValue::ExternalLinkage);
  DISubprogram &source = *function.getSubprogram();
  source.replaceLinkageName(MDString::get(function.getContext(), "entry point " + path));

  Candidate candidate{.kernel = {function.getName().str(), {.name = name, .position = ir::positionOf(function)}},
                      .qualifiedName = withoutCrate(path),
                      .marked = true};
  const auto extent = [&](uint64_t axis) -> uint32_t { return record.number(kernel::size + 4 * axis, 4).value_or(0); };
  if (record.number(kernel::hasSize, 4).value_or(0)) candidate.workgroupSize = {extent(0), extent(1), extent(2)};

  describeArguments(candidate, function);
  EntryPoint &entry = candidate.kernel.interface;
  entry.subgroupSize = record.number(kernel::subgroupSize, 4).value_or(0);
  const ConstantReader parameters(record.pointer(kernel::parameters), function.getDataLayout());
  for (const auto [index, argument] : enumerate(entry.arguments))
    applyRecord(entry, argument, parameters, index * parameter::stride);
  return candidate;
}

bool isUserFunction(const Function &function) {
  const DISubprogram *source = function.getSubprogram();
  return source && !function.isDiscardableIfUnused() && source->getTemplateParams().empty() &&
         !ir::isLibraryFile(source->getFilename()) && source->getName() != "__entry";
}

} // namespace

std::vector<Candidate> candidatesOf(Module &crate, const Options &options) {
  std::vector<Candidate> candidates;
  std::set<std::string> markedPaths;
  for (GlobalVariable &variable : crate.globals()) {
    if (variable.getSection() != ".unpoint.kernels") continue;
    const ConstantReader record(&variable, crate.getDataLayout());
    auto *function = dyn_cast_or_null<Function>(record.pointer(kernel::function));
    if (!function || !function->getSubprogram()) continue;
    markedPaths.insert(candidates.emplace_back(describeMarked(*function, record)).qualifiedName);
  }
  for (const Function &function : crate) {
    if (!isUserFunction(function)) continue;
    Candidate candidate = describeUnmarked(function, options);
    const std::string &path = candidate.qualifiedName.empty() ? candidate.kernel.function : candidate.qualifiedName;
    if (!markedPaths.contains(path)) candidates.push_back(std::move(candidate));
  }
  sort(candidates, [](const Candidate &a, const Candidate &b) {
    return std::tie(a.kernel.interface.position, a.kernel.function) <
           std::tie(b.kernel.interface.position, b.kernel.function);
  });
  return candidates;
}

} // namespace unpoint::front::rust
