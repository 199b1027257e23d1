#include "back/spirv/operations.h"

#include "back/spirv/matrices.h"
#include "back/spirv/opcodes.h"
#include "back/spirv/stages.h"
#include "back/spirv/subgroups.h"
#include "back/spirv/textures.h"
#include "core/diagnostics.h"
#include "core/subgroups.h"
#include "core/textures.h"
#include "shader/byte_offsets.h"
#include "shader/opaque_zero.h"
#include "shader/typing.h"
#include "shader/walk.h"

#include <utility>

namespace unpoint::back::spirv {

using namespace shader;

namespace {

constexpr Word workgroupOrder = Word{spv::MemorySemanticsAcquireReleaseMask} | spv::MemorySemanticsWorkgroupMemoryMask;
constexpr Word storageOrder = workgroupOrder | spv::MemorySemanticsUniformMemoryMask;

/// The value of an optional that the verifier's rules have filled.
template <class T> T known(std::optional<T> answer, Op op) {
  if (!answer) internalError("no SPIR-V for this '", infoOf(op).name, '\'');
  return *answer;
}

} // namespace

Word OperationWriter::valueOf(ValueId id) {
  const Instruction &value = function.values[id];
  if (value.op == Op::Constant) return declarations.constant(context.module[value.type].scalar, value.immediate);
  if (!ids[id.index]) internalError("'", infoOf(value.op).name, "' is used before it is computed in ", function.name);
  return ids[id.index];
}

void OperationWriter::write(ValueId id) {
  const Instruction &instruction = function.values[id];
  const Word result = ids[id.index] = translate(instruction);
  if (!instruction.type) return;
  assembler.name(result, instruction.name);
  if (instruction.precise) assembler.decorate(result, spv::DecorationNoContraction);
}

Word OperationWriter::translate(const Instruction &instruction) {
  if (isTextureOperation(instruction.op)) return writeTextureOperation(context, function, instruction, *this);
  Words operands;
  for (const ValueId operand : instruction.operands) operands.push_back(valueOf(operand));
  if (instruction.op == Op::SubgroupMatrixUpdate) {
    writeMatrixUpdate(assembler, declarations, declarations.variable(instruction.variable), operands[0]);
    return 0;
  }
  if (instruction.variable) return access(instruction, operands);
  const Word type = declarations.type(instruction.type);
  if (const auto opcode = opcodeOf(instruction.op)) return compute(*opcode, type, std::move(operands));
  if (const auto opcode = extendedOpcodeOf(instruction.op)) {
    operands.insert(operands.begin(), {context.extendedInstructions, *opcode});
    return compute(spv::OpExtInst, type, std::move(operands));
  }
  if (isLaneExchange(instruction.op)) {
    const spv::Op opcode = translateLaneExchange(instruction.op, declarations, operands);
    return compute(opcode, type, std::move(operands));
  }
  if (infoOf(instruction.op).shape != Shape::BuiltIn) return translateSpecial(instruction, type, std::move(operands));
  const Word input = declarations.builtIn(instruction.op);
  context.inputs.insert(input);
  if (isSubgroupInput(instruction.op)) return compute(spv::OpLoad, type, {input});
  const Word component = compute(spv::OpAccessChain, declarations.pointerType(spv::StorageClassInput, type),
                                 {input, declarations.word(static_cast<Word>(instruction.immediate))});
  return compute(spv::OpLoad, type, {component});
}

Word OperationWriter::translateSpecial(const Instruction &instruction, Word type, Words operands) {
  switch (instruction.op) {
  case Op::Parameter: return compute(spv::OpFunctionParameter, type, {});
  case Op::SRem: {
    // Vulkan leaves OpSRem undefined for negative operands, but not OpSDiv.
    const Word quotient = compute(spv::OpSDiv, type, operands);
    return compute(spv::OpISub, type, {operands[0], compute(spv::OpIMul, type, {quotient, operands[1]})});
  }
  case Op::UMulHigh: {
    const Word halves = compute(spv::OpUMulExtended, assembler.intern(spv::OpTypeStruct, 0, {type, type}), operands);
    return compute(spv::OpCompositeExtract, type, {halves, 1});
  }
  case Op::UDot4:
  case Op::SDot4:
    operands.push_back(spv::PackedVectorFormatPackedVectorFormat4x8Bit);
    return compute(instruction.op == Op::UDot4 ? spv::OpUDot : spv::OpSDot, type, std::move(operands));
  case Op::ZeroFrom: {
    const Word square = compute(spv::OpIMul, type, {operands[0], operands[0]});
    const Word power = compute(spv::OpIMul, type, {square, square});
    const Word none = compute(spv::OpBitwiseAnd, type, {power, declarations.word(clearBitsOfFourthPower)});
    return compute(spv::OpIMul, type, {none, declarations.word(zeroSpreader)});
  }
  case Op::Conceal: {
    const Word word = declarations.scalarType(Scalar::U32);
    const Word bits = compute(spv::OpBitcast, word, {operands[0]});
    return compute(spv::OpBitcast, type, {compute(spv::OpIAdd, word, {bits, operands[1]})});
  }
  case Op::Extract:
    return compute(spv::OpCompositeExtract, type, {operands[0], static_cast<Word>(instruction.immediate)});
  case Op::Call:
    operands.insert(operands.begin(), context.functions.at(instruction.callee));
    return compute(spv::OpFunctionCall, type, std::move(operands));
  case Op::Input:
  case Op::Output: return accessStageVariable(context, instruction, operands);
  case Op::Barrier: barrier(context.sharesStorage); return 0;
  case Op::WorkgroupBarrier: {
    const Word group = declarations.word(spv::ScopeWorkgroup);
    assembler.emit(Section::Code, spv::OpControlBarrier, {group, group, semantics(workgroupOrder)});
    return 0;
  }
  case Op::SubgroupBarrier: barrier(context.sharesStorage, spv::ScopeSubgroup); return 0;
  case Op::Progress: return 0;
  case Op::Clock: return compute(spv::OpReadClockKHR, type, {declarations.word(spv::ScopeSubgroup)});
  case Op::Fence:
    assembler.emit(Section::Code, spv::OpMemoryBarrier,
                   {declarations.word(spv::ScopeDevice), semantics(storageOrder | textureOrder())});
    return 0;
  default: internalError("no SPIR-V for '", infoOf(instruction.op).name, '\'');
  }
}

Word OperationWriter::semantics(Word order) {
  constexpr Word publishes = Word{spv::MemorySemanticsMakeAvailableMask} | spv::MemorySemanticsMakeVisibleMask;
  return declarations.word(declarations.hasVulkanModel ? order | publishes : order);
}

void OperationWriter::barrier(bool coversStorage, spv::Scope scope) {
  const Word group = declarations.word(scope);
  assembler.emit(Section::Code, spv::OpControlBarrier,
                 {group, group, semantics((coversStorage ? storageOrder : workgroupOrder) | textureOrder())});
}

Word OperationWriter::loadAddress(VariableId table, Word slot) {
  const Word address = declarations.addressType(table);
  const Word item = compute(spv::OpAccessChain, declarations.pointerType(spv::StorageClassStorageBuffer, address),
                            {declarations.variable(table), declarations.word(0), slot});
  return compute(spv::OpLoad, address, {item});
}

void OperationWriter::loadFixedAddresses() {
  forEachInstruction(function, [&](ValueId id) {
    const Instruction &access = function.values[id];
    if (!access.variable || !context.module.variables[access.variable].isTable ||
        function.values[access.operands.front()].op != Op::Constant)
      return;
    const Word slot = valueOf(access.operands.front());
    if (Word &address = fixedAddresses[{access.variable, slot}]; !address) address = loadAddress(access.variable, slot);
  });
}

Word OperationWriter::pointerTo(const Instruction &instruction, Words path) {
  const Variable &variable = context.module.variables[instruction.variable];
  Word base = declarations.variable(instruction.variable);
  if (path.empty()) return base;
  spv::StorageClass storage = storageClassOf(variable.space);
  if (variable.isTable) {
    const auto fixed = fixedAddresses.find({instruction.variable, path.front()});
    base = fixed != fixedAddresses.end() ? fixed->second : loadAddress(instruction.variable, path.front());
    storage = spv::StorageClassPhysicalStorageBuffer;
    path.erase(path.begin());
    if (countsBytes(context.module, function, instruction)) {
      const Word number = declarations.scalarType(Scalar::U64);
      const Word start = compute(spv::OpConvertPtrToU, number, {base});
      const Word sum = compute(spv::OpIAdd, number, {start, std::exchange(path[0], declarations.word(0))});
      base = compute(spv::OpConvertUToPtr, declarations.addressType(instruction.variable), {sum});
    }
  }
  const std::optional<Scalar> view = viewOf(context.module, function, instruction);
  if (view) {
    const Word viewed = declarations.view(instruction.variable, *view);
    base = variable.isTable ? compute(spv::OpBitcast, viewed, {base}) : viewed;
    if (view == Scalar::U64)
      path[0] =
          compute(spv::OpShiftRightLogical, declarations.scalarType(Scalar::U32), {path[0], declarations.word(1)});
  }
  if (isWrappedInBlock(context.module, variable)) path.insert(path.begin(), declarations.word(0));
  path.insert(path.begin(), base);
  const Word pointee =
      view ? declarations.scalarType(*view)
           : declarations.type(known(accessedType(context.module, function, instruction), instruction.op));
  return compute(spv::OpAccessChain, declarations.pointerType(storage, pointee), std::move(path));
}

Word OperationWriter::access(const Instruction &instruction, const Words &operands) {
  const Word type = declarations.type(instruction.type);
  const auto values = operands.begin() + static_cast<ptrdiff_t>(pathLength(instruction));
  const Word pointer = pointerTo(instruction, {operands.begin(), values});
  const Variable &variable = context.module.variables[instruction.variable];
  const bool isWorkgroup = variable.space == Space::Workgroup;
  const auto described = [&](Words words) {
    const Word shared =
        declarations.hasVulkanModel && (isWorkgroup || variable.coherent) ? spv::MemoryAccessNonPrivatePointerMask : 0;
    if (variable.isTable)
      words.insert(words.end(), {shared | spv::MemoryAccessAlignedMask, sizeof(uint32_t)});
    else if (shared)
      words.push_back(shared);
    return words;
  };
  switch (instruction.op) {
  case Op::Load: return compute(spv::OpLoad, type, described({pointer}));
  case Op::StorePart:
  case Op::Store: assembler.emit(Section::Code, spv::OpStore, described({pointer, *values})); return 0;
  case Op::ArrayLength: return compute(spv::OpArrayLength, type, {pointer, 0});
  case Op::UniformLoad: {
    barrier(context.sharesStorage);
    const Word value = compute(spv::OpLoad, type, described({pointer}));
    barrier(false);
    return value;
  }
  default: break;
  }
  const Word relaxed = declarations.word(spv::MemorySemanticsMaskNone);
  Words atomic = {pointer, declarations.word(isWorkgroup ? spv::ScopeWorkgroup : spv::ScopeDevice), relaxed};
  if (instruction.op == Op::AtomicCompareExchange)
    atomic.insert(atomic.end(), {relaxed, /*desired*/ values[1], /*expected*/ values[0]});
  else
    atomic.insert(atomic.end(), values, operands.end());
  const spv::Op opcode = known(opcodeOf(instruction.op), instruction.op);
  if (instruction.type) return compute(opcode, type, std::move(atomic));
  assembler.emit(Section::Code, opcode, atomic);
  return 0;
}

} // namespace unpoint::back::spirv
