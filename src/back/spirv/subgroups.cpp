#include "back/spirv/subgroups.h"

#include "core/diagnostics.h"
#include "core/subgroups.h"
#include "shader/walk.h"

#include <algorithm>

namespace unpoint::back::spirv {

using namespace shader;

namespace {

struct Exchange {
  Op op;
  spv::Op opcode;
  spv::Capability capability = spv::CapabilityGroupNonUniformArithmetic;
  spv::GroupOperation span = spv::GroupOperationReduce; ///< of arithmetic
};

constexpr Exchange prefix(Op op, spv::Op opcode) {
  return {.op = op, .opcode = opcode, .span = spv::GroupOperationExclusiveScan};
}

constexpr Exchange exchanges[] = {
    {Op::SubgroupElect, spv::OpGroupNonUniformElect, spv::CapabilityGroupNonUniform},
    {Op::SubgroupBallot, spv::OpGroupNonUniformBallot, spv::CapabilityGroupNonUniformBallot},
    {Op::SubgroupAll, spv::OpGroupNonUniformAll, spv::CapabilityGroupNonUniformVote},
    {Op::SubgroupAny, spv::OpGroupNonUniformAny, spv::CapabilityGroupNonUniformVote},
    {Op::SubgroupFirst, spv::OpGroupNonUniformBroadcastFirst, spv::CapabilityGroupNonUniformBallot},
    {Op::SubgroupShuffle, spv::OpGroupNonUniformShuffle, spv::CapabilityGroupNonUniformShuffle},
    {Op::SubgroupAdd, spv::OpGroupNonUniformIAdd},
    {Op::SubgroupMul, spv::OpGroupNonUniformIMul},
    {Op::SubgroupUMin, spv::OpGroupNonUniformUMin},
    {Op::SubgroupUMax, spv::OpGroupNonUniformUMax},
    {Op::SubgroupSMin, spv::OpGroupNonUniformSMin},
    {Op::SubgroupSMax, spv::OpGroupNonUniformSMax},
    {Op::SubgroupAnd, spv::OpGroupNonUniformBitwiseAnd},
    {Op::SubgroupOr, spv::OpGroupNonUniformBitwiseOr},
    {Op::SubgroupXor, spv::OpGroupNonUniformBitwiseXor},
    {Op::SubgroupFAdd, spv::OpGroupNonUniformFAdd},
    {Op::SubgroupFMul, spv::OpGroupNonUniformFMul},
    {Op::SubgroupFMin, spv::OpGroupNonUniformFMin},
    {Op::SubgroupFMax, spv::OpGroupNonUniformFMax},
    prefix(Op::SubgroupPrefixAdd, spv::OpGroupNonUniformIAdd),
    prefix(Op::SubgroupPrefixMul, spv::OpGroupNonUniformIMul),
    prefix(Op::SubgroupPrefixFAdd, spv::OpGroupNonUniformFAdd),
    prefix(Op::SubgroupPrefixFMul, spv::OpGroupNonUniformFMul),
};

const Exchange &exchangeFor(Op op) {
  const Exchange *found = std::ranges::find(exchanges, op, &Exchange::op);
  if (found == std::end(exchanges)) internalError("no SPIR-V for '", infoOf(op).name, '\'');
  return *found;
}

} // namespace

std::set<spv::Capability> subgroupCapabilities(const Module &module) {
  std::set<spv::Capability> capabilities;
  for (const Entry &entry : module.entries) {
    for (const FunctionId id : reachableFunctions(module, entry.function)) {
      const Function &function = module.functions[id];
      forEachInstruction(function, [&](ValueId value) {
        const Op op = function.values[value].op;
        if (isSubgroupOperation(op)) capabilities.insert(spv::CapabilityGroupNonUniform);
        if (isLaneExchange(op)) capabilities.insert(exchangeFor(op).capability);
      });
    }
  }
  return capabilities;
}

spv::Op translateLaneExchange(Op op, Declarations &declarations, Words &operands) {
  const Exchange &exchange = exchangeFor(op);
  if (exchange.capability == spv::CapabilityGroupNonUniformArithmetic) operands.insert(operands.begin(), exchange.span);
  operands.insert(operands.begin(), declarations.word(spv::ScopeSubgroup));
  return exchange.opcode;
}

} // namespace unpoint::back::spirv
