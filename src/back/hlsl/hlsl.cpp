#include "back/hlsl/hlsl.h"

#include "back/hlsl/lowering.h"
#include "back/hlsl/numbers.h"
#include "back/hlsl/spelling.h"
#include "back/hlsl/stages.h"
#include "back/hlsl/textures.h"
#include "back/text/lowering.h"
#include "back/text/writer.h"

namespace unpoint::back::hlsl {
namespace {

using namespace text;

// HLSL has no atomic load, store or subtraction.
constexpr std::pair<Op, std::string_view> atomicFunctions[] = {
    {Op::AtomicLoad, "InterlockedOr"},  {Op::AtomicStore, "InterlockedExchange"},
    {Op::AtomicAdd, "InterlockedAdd"},  {Op::AtomicExchange, "InterlockedExchange"},
    {Op::AtomicSub, "InterlockedAdd"},  {Op::AtomicAnd, "InterlockedAnd"},
    {Op::AtomicOr, "InterlockedOr"},    {Op::AtomicXor, "InterlockedXor"},
    {Op::AtomicUMin, "InterlockedMin"}, {Op::AtomicCompareExchange, "InterlockedCompareExchange"},
    {Op::AtomicUMax, "InterlockedMax"},
};

constexpr std::pair<Op, std::string_view> inputSemantics[] = {
    {Op::GlobalId, "SV_DispatchThreadID"}, {Op::LocalId, "SV_GroupThreadID"}, {Op::GroupId, "SV_GroupID"}};

class Hlsl final : public WithWideNumbers {
public:
  explicit Hlsl(Job &job) : WithWideNumbers(job, hlsl::spelling) {}

  std::string defineGlobal(VariableId id) override {
    const Variable &variable = module.variables[id];
    const std::string declared = declarator(variable.type, symbols[id]);
    switch (variable.space) {
    case Space::Workgroup: return concat("groupshared ", declared, ';');
    case Space::Storage: {
      const bool isWritten = variable.access != Access::Read;
      return concat(isWritten && variable.coherent ? "globallycoherent " : "", isWritten ? "RW" : "",
                    "StructuredBuffer<", typeName(module[variable.type].element), "> ", symbols[id],
                    bind(id, isWritten ? 'u' : 't'), ';');
    }
    case Space::Uniform:
      return concat("cbuffer ", symbols.names.claim(concat(symbols[id], "_block")), bind(id, 'b'), " { ", declared,
                    "; };");
    case Space::Texture:
      return concat(handleType(module, variable), ' ', symbols[id], bind(id, isStorage(variable.texture) ? 'u' : 't'),
                    ';');
    case Space::Sampler: return concat(handleType(module, variable), ' ', symbols[id], bind(id, 's'), ';');
    case Space::PushConstant: internalError("HLSL has no push constants");
    default:
      return concat(variable.space == Space::Constant ? "static const " : "static ", declared,
                    variable.initializer.empty() ? "" : concat(" = ", initializer(id, "{", "}")), ';');
    }
  }

  std::string entryHead(const Entry &entry) override {
    std::vector<std::string> parameters;
    for (const Op input : namedInputs(entry.function))
      parameters.push_back(concat(inputDeclarator(input), " : ", nameIn(inputSemantics, input)));
    const Size3 &size = entry.workgroupSize;
    return concat("[numthreads(", size[0], ", ", size[1], ", ", size[2], ")]\n",
                  aligned(concat("void ", symbols[entry.function]), parameters));
  }

  std::unique_ptr<StageText> stageText(const Entry &entry) override { return newStage(*this, entry); }

  /// A struct has no constructor, and a list in braces is no expression.
  std::string construct(TypeId type, const std::vector<std::string> &parts) override {
    if (module[type].kind != Type::Kind::Struct) return Language::construct(type, parts);
    std::vector<std::string> parameters;
    std::vector<std::string> members;
    for (const Member &member : module[type].members) {
      members.push_back(concat("unpoint_", members.size()));
      parameters.push_back(declarator(member.type, members.back()));
    }
    const std::string name = concat("unpoint_make_", typeName(type));
    symbols.define(concat(typeName(type), ' ', name, '(', join(parameters), ") {\n  ", typeName(type),
                          " unpoint_result = {", join(members), "};\n  return unpoint_result;\n}"));
    return concat(name, '(', join(parts), ')');
  }

  std::string arrayLength(VariableId id) override {
    const std::string call = concat("unpoint_length_of_", symbols[id], "()");
    symbols.define(concat("uint ", call, " {\n  uint unpoint_count, unpoint_stride;\n  ", symbols[id],
                          ".GetDimensions(unpoint_count, unpoint_stride);\n  return unpoint_count;\n}"));
    return call;
  }

  std::string atomic(const AtomicAccess &access) override {
    std::string values = access.values.empty() ? "0u" : join(access.values);
    if (access.op == Op::AtomicSub) values = concat("0u - (", values, ')');
    if (access.op == Op::AtomicStore) symbols.define("static uint unpoint_ignored;");
    return concat(nameIn(atomicFunctions, access.op), '(', access.place, ", ", values, ", ",
                  access.op == Op::AtomicStore ? "unpoint_ignored" : access.result, ')');
  }

  Lines barrier(bool coversStorage) override {
    return {coversStorage ? "AllMemoryBarrierWithGroupSync()" : "GroupMemoryBarrierWithGroupSync()"};
  }

  std::string fence() override { return stage ? "DeviceMemoryBarrier()" : "AllMemoryBarrier()"; }

  std::string textureAccess(const TextureAccess &access) override { return spellAccess(access, symbols); }

private:
  std::string bind(VariableId id, char registerClass) const {
    const Binding &binding = module.variables[id].binding;
    return concat(" : register(", registerClass, binding.binding, ", space", binding.set, ')');
  }
};

} // namespace

std::string generate(Job &job) {
  lower(job, {{"uniform-loads", expandUniformLoads},
              {"clear-arrays", clearArraysInLoops},
              {"hide-from-dxc", hideWhatDxcRefuses}});
  Hlsl language(job);
  checkStages(job);
  return job.diagnostics.failed() ? "" : write(language);
}

} // namespace unpoint::back::hlsl
