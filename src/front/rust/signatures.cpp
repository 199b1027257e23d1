#include "front/rust/signatures.h"

#include "core/limits.h"
#include "core/stages.h"
#include "front/data_types.h"
#include "front/entries.h"
#include "front/rust/adapter.h"
#include "front/rust/textures.h"
#include "ir/source.h"

#include <llvm/BinaryFormat/Dwarf.h>

using namespace llvm;

namespace unpoint::front::rust {
namespace {

constexpr StringLiteral recordSection = ".unpoint.kernels";

// The layout of the records in guest/rust/unpoint/src/entry.rs.
namespace kernel {
constexpr uint64_t function = 0, name = 8, module = 24, parameters = 40, hasSize = 56, size = 60, subgroupSize = 72,
                   stage = 76, testsDepthEarly = 80, isPositional = 81, otherStage = 88;
}
namespace parameter {
constexpr uint64_t spelling = 40, role = 56, set = 60, binding = 64, attachment = 68, isSlice = 72, stride = 80;
}
enum class Role : uint8_t { Plain, Uniform, PushConstant, Input, Output, Combined, Bindings };

bool isPointer(const DIType &type) { return type.getTag() == dwarf::DW_TAG_pointer_type; }
const DIType &pointeeOf(const DIType &pointer) { return *cast<DIDerivedType>(pointer).getBaseType(); }

Argument describe(const DIType &declared) {
  const DIType &type = isPointer(declared) ? pointeeOf(declared) : declared;
  Data data =
      dataOf(dataTypeOf(type), alignmentOf(type), isPointer(declared) ? maxElementFields : limit::parameterBytes.most);
  const StringRef name = declared.getName();
  if (!isPointer(declared)) return {.type = name.str(), .form = ValueArgument{std::move(data)}};
  return {.type = name.str(),
          .form = BufferArgument{.element = std::move(data),
                                 .isConstant = !name.drop_front().starts_with("mut "),
                                 .isReference = name.starts_with("&")}};
}

bool isWidePointer(const DIType &type) {
  return !isPointer(type) && (type.getName().starts_with("&") || type.getName().starts_with("*"));
}

/// It stands for an array of bindings, whatever the parameter's attribute.
bool isRuntimeArray(const DIType &type) {
  return type.getName().starts_with("RuntimeArray<") && crateOf(type) == "spirv_std";
}

void describeIfHandle(Candidate &candidate, const DIType &pointee, Argument &argument) {
  if (std::string obstacle = describeHandle(pointee, argument); !obstacle.empty())
    candidate.obstacle = std::move(obstacle);
}

Argument &addArgument(Candidate &candidate, const DIType &type) {
  Argument &argument = candidate.kernel.signature.arguments.emplace_back(describe(type));
  if (isPointer(type)) describeIfHandle(candidate, pointeeOf(type), argument);
  if (isWidePointer(type)) candidate.obstacle = "a slice must be written `&[T]` or `&mut [T]`, in a #[kernel] function";
  if (!sizeOf(type)) candidate.obstacle = "a parameter has no size";
  return argument;
}

void checkParameterCount(Candidate &candidate, const Function &function, size_t declared) {
  if (candidate.obstacle.empty() && declared != function.arg_size())
    candidate.obstacle = "Rust passes its parameters in pieces; mark it #[kernel] or extern \"C\"";
}

void describeArguments(Candidate &candidate, const Function &function) {
  const DISubprogram &source = *function.getSubprogram();
  std::vector<Argument> &arguments = candidate.kernel.signature.arguments;
  for (const DIType *type : drop_begin(source.getType()->getTypeArray())) addArgument(candidate, *type);
  checkParameterCount(candidate, function, arguments.size() + function.hasStructRetAttr());
  if (const DIType *type = source.getType()->getTypeArray()[0];
      type && candidate.returnsValue && !isPointer(*type) && !isWidePointer(*type))
    candidate.result = describe(*type).data();
  for (const DINode *node : source.getRetainedNodes())
    if (const auto *variable = dyn_cast<DILocalVariable>(node))
      if (variable->getArg() && variable->getArg() <= arguments.size() && variable->getScope() == &source)
        arguments[variable->getArg() - 1].name = variable->getName();
}

std::string withoutCrate(StringRef path) { return path.split("::").second.str(); }

Candidate describeUnmarked(const Function &function, const SourceOptions &options) {
  const DISubprogram &source = *function.getSubprogram();
  const bool isMangled = function.getName().starts_with("_R");
  Candidate candidate{.kernel = {function.getName().str()}};
  candidate.kernel.signature = {.name = (isMangled ? source.getName() : function.getName()).str(),
                                .position = ir::positionOf(function)};
  if (isMangled) candidate.qualifiedName = withoutCrate(ir::displayName(function));
  candidate.returnsValue = !function.getReturnType()->isVoidTy() || function.hasStructRetAttr();
  if (isChosen(candidate, options)) describeArguments(candidate, function);
  return candidate;
}

/// Describes the parameters of the function that an attribute wrote, from their types and their records.
class MarkedParameters {
public:
  MarkedParameters(Candidate &candidate, const ConstantReader &records, const FieldMarks &marks, bool isPositional,
                   GlamVectors vectors)
      : candidate(candidate), entry(candidate.kernel.signature), records(records),
        inputs(marks, inputPortOf(entry.stage), isPositional), outputs(marks, outputPortOf(entry.stage), isPositional),
        isPositional(isPositional), vectors(vectors) {}

  void add(const DIType &type) {
    const uint64_t start = passings.size() * parameter::stride;
    const Marks marks(records, start);
    const auto role = static_cast<Role>(records.number(start + parameter::role, 4).value_or(0));
    // The attribute saw only an alias of this reference.
    if (role == Role::Input && isPositional && isPointer(pointeeOf(type)) &&
        pointeeOf(type).getName().starts_with("&")) {
      const bool isOutput = pointeeOf(type).getName().starts_with("&mut ");
      addVariables(isOutput ? Passing::Kind::Outputs : Passing::Kind::Inputs, isOutput ? outputs : inputs,
                   pointeeOf(pointeeOf(type)), marks);
      passings.back().isIndirect = true;
      return;
    }
    if (role == Role::Input) return addVariables(Passing::Kind::Inputs, inputs, pointeeOf(type), marks);
    if (role == Role::Output) return addVariables(Passing::Kind::Outputs, outputs, pointeeOf(type), marks);

    Argument &argument = addArgument(candidate, type);
    if (role == Role::Combined) describeIfHandle(candidate, firstParameterOf(pointeeOf(type)), argument);
    if (role == Role::Plain && draws(entry.stage) && inputs.hasMarks(type))
      candidate.obstacle = concat('\'', marks.name, "' has a type that derives `Interface`; mark it #[input]");
    argument.name = marks.name;
    argument.type = records.text(start + parameter::spelling).value_or("");
    if (const auto binding = records.specified(start + parameter::binding))
      argument.fixedBinding = {records.specified(start + parameter::set).value_or(0), *binding};
    if (auto *texture = std::get_if<TextureArgument>(&argument.form))
      texture->type.attachment = records.specified(start + parameter::attachment);
    if (auto *buffer = std::get_if<BufferArgument>(&argument.form)) buffer->isUniform = role == Role::Uniform;
    if (role == Role::PushConstant) entry.asksForPushConstants = entry.pipelineFixesBindings = true;
    if (isPositional && (role == Role::PushConstant || argument.kind() == Argument::Kind::Buffer))
      checkLayout(isPointer(type) ? pointeeOf(type) : type, records.number(start + parameter::isSlice, 1) == 1, marks);
    if (role == Role::Bindings || (isPointer(type) && isRuntimeArray(pointeeOf(type))))
      candidate.obstacle = concat('\'', marks.name, "' is an array of bindings, which is not supported");
    if (role != Role::Combined) return passings.push_back({});

    passings.push_back(passingOf(Passing::Kind::Combined, pointeeOf(type)));
    entry.arguments.push_back({.name = marks.name + "_sampler",
                               .type = argument.type,
                               .form = SamplerArgument{.combinedWith = entry.arguments.size() - 1},
                               .fixedBinding = argument.fixedBinding});
  }

  void finish(Function &function) {
    for (const VariableList *list : {&inputs, &outputs})
      if (!list->obstacle.empty()) candidate.obstacle = list->obstacle;
    entry.inputs = std::move(inputs.variables);
    entry.outputs = std::move(outputs.variables);
    // The other stage may fix any binding, even in another crate.
    entry.pipelineFixesBindings |= isPositional;
    const bool hasOneResult = !isPositional && entry.outputs.size() == 1;
    if (abilitiesOf(entry.stage).feedsRasterizer && hasOneResult && entry.outputs.front().name == "result")
      entry.outputs.front().builtIn = StageBuiltIn::Position;
    checkParameterCount(candidate, function, passings.size());
    if (candidate.obstacle.empty()) adaptEntry(function, passings);
  }

private:
  static Passing passingOf(Passing::Kind kind, const DIType &pointee) {
    return {kind, sizeOf(pointee), alignmentOf(pointee)};
  }

  void checkLayout(const DIType &type, bool isSlice, const Marks &marks) {
    if (const std::string conflict = layoutConflictIn(type, isSlice, vectors); !conflict.empty())
      candidate.obstacle = concat("in '", marks.name, "', ", conflict);
  }

  void addVariables(Passing::Kind kind, VariableList &list, const DIType &type, const Marks &marks) {
    list.add(type, marks);
    passings.emplace_back(passingOf(kind, type)).lanes = std::exchange(list.lanes, {});
  }

  Candidate &candidate;
  Signature &entry;
  const ConstantReader &records;
  VariableList inputs, outputs;
  bool isPositional;
  GlamVectors vectors;
  std::vector<Passing> passings;
};

Candidate describeMarked(Function &function, const ConstantReader &record, const FieldMarks &marks,
                         GlamVectors vectors) {
  const std::string name = record.text(kernel::name).value_or("");
  const std::string path = concat(record.text(kernel::module).value_or(""), "::", name);
  function.setName("entry " + path);
  function.setLinkage(GlobalValue::ExternalLinkage);
  DISubprogram &source = *function.getSubprogram();
  source.replaceLinkageName(MDString::get(function.getContext(), "entry point " + path));

  Candidate candidate{.kernel = {function.getName().str(), {.name = name, .position = ir::positionOf(function)}},
                      .qualifiedName = withoutCrate(path),
                      .marked = true};
  if (const std::string stage = record.text(kernel::otherStage).value_or(""); !stage.empty()) {
    candidate.marked = false;
    candidate.obstacle = concat("the stage `", stage, "` is not supported");
    return candidate;
  }
  const auto extent = [&](uint64_t axis) -> uint32_t { return record.number(kernel::size + 4 * axis, 4).value_or(0); };
  if (record.number(kernel::hasSize, 4).value_or(0)) candidate.workgroupSize = {extent(0), extent(1), extent(2)};

  Signature &entry = candidate.kernel.signature;
  entry.subgroupSize = record.number(kernel::subgroupSize, 4).value_or(0);
  entry.stage = static_cast<Stage>(record.number(kernel::stage, 4).value_or(0));
  entry.testsDepthEarly = record.number(kernel::testsDepthEarly, 1).value_or(0);
  const ConstantReader records(record.pointer(kernel::parameters), function.getDataLayout());
  MarkedParameters parameters(candidate, records, marks, record.number(kernel::isPositional, 1).value_or(0), vectors);
  for (const DIType *type : drop_begin(source.getType()->getTypeArray())) parameters.add(*type);
  parameters.finish(function);
  return candidate;
}

bool isUserFunction(const Function &function) {
  const DISubprogram *source = function.getSubprogram();
  return source && !function.isDiscardableIfUnused() && source->getTemplateParams().empty() &&
         !ir::isLibraryFile(source->getFilename()) && source->getName() != "__entry";
}

/// Entry points of unsupported stages do not hold up the others. Alone, they are errors.
void leaveOutOtherStages(std::span<Candidate> attributed, Diagnostics &diagnostics) {
  const bool hasSupported = any_of(attributed, [](const Candidate &candidate) { return candidate.marked; });
  for (Candidate &candidate : attributed) {
    const Signature &entry = candidate.kernel.signature;
    if (!hasSupported)
      candidate.marked = true;
    else if (!candidate.marked)
      diagnostics.warning(entry.position, concat('\'', entry.name, "' is left out: ", candidate.obstacle));
  }
}

} // namespace

std::vector<Candidate> candidatesOf(Module &crate, const FieldMarks &marks, GlamVectors vectors,
                                    const SourceOptions &options, Diagnostics &diagnostics) {
  std::vector<Candidate> candidates;
  std::set<std::string> markedPaths;
  for (GlobalVariable &variable : crate.globals()) {
    if (variable.getSection() != recordSection) continue;
    const ConstantReader record(&variable, crate.getDataLayout());
    auto *function = dyn_cast_or_null<Function>(record.pointer(kernel::function));
    if (!function || !function->getSubprogram()) continue;
    markedPaths.insert(candidates.emplace_back(describeMarked(*function, record, marks, vectors)).qualifiedName);
  }
  if (options.entries.empty()) leaveOutOtherStages(candidates, diagnostics);
  for (const Function &function : crate) {
    if (!isUserFunction(function)) continue;
    Candidate candidate = describeUnmarked(function, options);
    const std::string &path = candidate.qualifiedName.empty() ? candidate.kernel.function : candidate.qualifiedName;
    if (!markedPaths.contains(path)) candidates.push_back(std::move(candidate));
  }
  sort(candidates, [](const Candidate &a, const Candidate &b) {
    return std::tie(a.kernel.signature.position, a.kernel.function) <
           std::tie(b.kernel.signature.position, b.kernel.function);
  });
  return candidates;
}

bool isWrittenForRustGpu(Module &crate) {
  return any_of(crate.globals(), [&](GlobalVariable &variable) {
    return variable.getSection() == recordSection &&
           ConstantReader(&variable, crate.getDataLayout()).number(kernel::isPositional, 1) == 1;
  });
}

} // namespace unpoint::front::rust
