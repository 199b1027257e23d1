#include "front/air/signatures.h"

#include "front/air/arguments.h"
#include "front/air/constants.h"
#include "front/air/refusals.h"
#include "front/air/simd.h"
#include "front/air/stages.h"
#include "front/air/textures.h"
#include "ir/source.h"

using namespace llvm;

namespace unpoint::front::air {
namespace {

using Kind = Argument::Kind;

/// What Metal's `setBytes` takes. A larger object is in a buffer of the host's already.
constexpr uint32_t largestValue = 4096;
/// Three of the largest, which leaves room in the parameter block for what the compiler adds.
constexpr uint32_t mostValueBytes = 3 * largestValue;

/// Without `--local`. Together they stay within the 16 KiB that every device has, and leave some for variables.
constexpr uint32_t defaultThreadgroupBytes = 8192;
constexpr uint32_t defaultThreadgroupTotal = 12288;

class Describer {
public:
  Describer(const Entry &entry, const Options &options) : entry(entry), function(*entry.function), options(options) {}

  Wiring run() && {
    wiring.candidate.kernel.function = function.getName();
    signature = {.name = function.getName().str(), .stage = entry.stage, .position = ir::positionOf(function)};
    if (signature.position.file.empty()) signature.position.file = function.getParent()->getModuleIdentifier();
    wiring.candidate.marked = true;
    refuse(obstacleFor(entry.stage));
    if (function.isVarArg()) refuse("it is variadic");
    if (draws(entry.stage))
      describeStage();
    else
      describeKernel();

    std::vector<Node> nodes(function.arg_size());
    for (size_t row = 0; row < entry.parameters.size(); ++row)
      if (const Node node = entry.parameters.child(row); node.number() && *node.number() < nodes.size())
        nodes[*node.number()] = node;
    for (const auto [parameter, node] : zip_equal(function.args(), nodes))
      wiring.origins.push_back(describe(parameter, Parameter(node)));
    addPointees(arguments, to_vector(map_range(sources, [](const Source &source) { return source.description; })));
    packValues();
    sizeThreadgroupArguments();
    return std::move(wiring);
  }

private:
  struct Source {
    const llvm::Argument *parameter;
    Parameter description;
  };

  void refuse(const std::string &reason) {
    if (wiring.candidate.obstacle.empty()) wiring.candidate.obstacle = reason;
  }

  void describeStage() {
    signature.testsDepthEarly = entry.testsDepthEarly;
    if (entry.takesPatches) refuse("tessellation is not supported");
    Type *result = function.getReturnType();
    const ArrayRef<Type *> members = result->isStructTy() ? result->subtypes() : ArrayRef(&result, !result->isVoidTy());
    if (members.size() != entry.outputs.size()) refuse("its metadata does not describe every output");
    for (const auto [index, type] : enumerate(members)) {
      const Parameter description(entry.outputs.child(index));
      if (exists(description) && addVariable(description, *type, Direction::Out)) wiring.members.push_back(index);
    }
  }

  bool addVariable(const Parameter &description, Type &type, Direction direction) {
    const bool isKnown = isStageVariable(description.kind, entry.stage, direction);
    std::optional<StageVariable> variable = isKnown ? stageVariableFor(description, type) : std::nullopt;
    if (!variable) {
      refuse(concat(isKnown ? "this form of " : "", "[[", description.kind, "]] ",
                    direction == Direction::In ? "parameter" : "output", " is not supported"));
      return false;
    }
    std::vector<StageVariable> &list = direction == Direction::In ? signature.inputs : signature.outputs;
    // A result that is no struct has no name.
    if (variable->name.empty())
      variable->name = description.kind == "render_target" ? concat("color", list.size()) : description.kind.str();
    list.push_back(std::move(*variable));
    return true;
  }

  bool exists(const Parameter &description) {
    const std::optional<uint32_t> flag = description.condition ? settledNumber(description.condition) : 1;
    if (!flag) refuse("its function constants do not settle which arguments exist; give them with --constant");
    return flag != 0U;
  }

  void describeKernel() {
    if (!function.getReturnType()->isVoidTy()) refuse("it is not declared as a kernel is");
    signature.subgroupSize = simdWidth;
    const uint32_t limit = signature.maxInvocations = entry.maxInvocations;
    if (!limit) return;
    signature.workgroupSize[0] = std::min(signature.workgroupSize[0], limit);
    const Size3 size = options.specialization.workgroupSize.value_or(signature.workgroupSize);
    if (SaturatingMultiply(SaturatingMultiply(size[0], size[1]), size[2]) > limit)
      refuse(concat("it allows at most ", limit, " threads in a threadgroup, and --workgroup-size asks for more"));
  }

  Origin describe(const llvm::Argument &parameter, const Parameter &description) {
    const bool isAbsent = !exists(description);
    if (isStageVariable(description.kind, entry.stage, Direction::In)) {
      if (isAbsent || !addVariable(description, *parameter.getType(), Direction::In)) return {};
      return StageInput{signature.inputs.size() - 1};
    }
    if (const BuiltIn *builtIn = findBuiltIn(description.kind, *parameter.getType()))
      return isAbsent ? Origin() : builtIn;
    const bool isKnown = description.isBuffer() || description.kind == "sampler" ||
                         (description.kind == "texture" && isPlainTexture(description.type));
    const bool isResource = isKnown && parameter.getType()->isPointerTy() &&
                            description.node.after("location_index").number(1).value_or(1) == 1;
    if (!isResource && !isAbsent) refuseParameter(description);
    if (!isResource && !description.node.after("location_index")) return {};

    Argument argument = argumentFor(description, parameter.getType());
    argument.isConditional = static_cast<bool>(description.condition);
    argument.isAbsent = isAbsent;
    if (argument.name.empty()) argument.name = concat("arg", isAbsent ? parameter.getArgNo() : arguments.size());
    (isAbsent ? wiring.absent : arguments).push_back(std::move(argument));
    if (isAbsent) return {};
    sources.push_back({&parameter, description});
    return arguments.size() - 1;
  }

  void refuseParameter(const Parameter &description) {
    if (abilitiesOf(entry.stage).writesRenderTargets && description.kind == "render_target") {
      refuse("reading the framebuffer through a [[color(n)]] parameter is not supported");
    } else if (const std::optional<Refusal> refusal = refusalFor(description.kind)) {
      if (entry.stage == Stage::Compute) wiring.candidate.obstacle.clear();
      if (entry.stage == Stage::Compute && refusal->stage != Stage::Compute) signature.stage = refusal->stage;
      refuse(concat(refusal->subject, " not supported"));
    } else if (description.kind == "texture" || description.kind == "sampler") {
      refuse(concat("the type ", description.type, " is not supported"));
    } else if (description.kind.empty()) {
      refuse("its metadata does not describe every parameter");
    } else {
      refuse(concat("this form of [[", description.kind, "]] parameter is not supported"));
    }
  }

  void packValues() {
    uint32_t total = 0;
    for (const auto [index, source] : enumerate(sources)) {
      Argument &argument = arguments[index];
      const bool isOneConstant = source.description.kind == "buffer" && source.description.node.after("buffer_size") &&
                                 source.parameter->getType()->isPointerTy() &&
                                 source.parameter->getType()->getPointerAddressSpace() == space::constant;
      if (!isOneConstant || argument.data().size() > largestValue || isWantedAsBuffer(index)) continue;
      const Data &object = argument.data();
      const uint32_t end = alignTo(total, std::max(object.alignment, 4U)) + object.size();
      if (end > mostValueBytes || reachesBeyond(*source.parameter, object.size())) continue;
      argument.form = ValueArgument{object};
      total = end;
    }
  }

  bool isWantedAsBuffer(size_t index) const {
    const auto namesIt = [&](const std::string &name) { return findArgument(signature, name) == index; };
    const auto hasShadow = [&](const Derivative &one) { return any_of(one.of, namesIt) || any_of(one.wrt, namesIt); };
    return any_of(options.specialization.bufferArguments, namesIt) ||
           any_of(options.specialization.nullArguments, namesIt) ||
           any_of(options.specialization.derivatives, hasShadow) ||
           any_of(options.specialization.aliasedArguments,
                  [&](const auto &pair) { return namesIt(pair.first) || namesIt(pair.second); });
  }

  void sizeThreadgroupArguments() {
    for (const auto &[name, bytes] : options.specialization.workgroupArgumentBytes)
      if (const auto index = findArgument(signature, name); index && arguments[*index].kind() == Kind::Workgroup)
        arguments[*index].form = WorkgroupArgument{bytes};
    for (const auto [index, argument] : enumerate(arguments))
      if (argument.kind() == Kind::Workgroup && !argument.workgroup().size) wiring.guessedSizes.push_back(index);
    for (const size_t index : wiring.guessedSizes)
      arguments[index].form = WorkgroupArgument{std::min<uint32_t>(
          defaultThreadgroupBytes, alignTo(defaultThreadgroupTotal / wiring.guessedSizes.size(), 16))};
  }

  const Entry &entry;
  const Function &function;
  const Options &options;
  Wiring wiring;
  Signature &signature = wiring.candidate.kernel.signature;
  std::vector<Argument> &arguments = signature.arguments;
  std::vector<Source> sources; ///< of the arguments that are parameters
};

} // namespace

Wiring wiringOf(const Entry &entry, const Options &options) { return Describer(entry, options).run(); }

std::string obstacleFor(Stage stage) {
  if (abilitiesOf(stage).isSupported) return {};
  if (stage == Stage::Intersection) return "ray tracing is not supported";
  return concat(stage == Stage::Object ? "mesh and object" : nameOf(stage), " functions are not supported");
}

} // namespace unpoint::front::air
