#include "back/text/lowering.h"

#include "back/text/literals.h"
#include "shader/rewrite.h"
#include "shader/typing.h"
#include "shader/walk.h"

#include <algorithm>
#include <set>

namespace unpoint::back::text {
namespace {

/// The type of the same shape, made of words.
TypeId asWords(Module &module, TypeId id) {
  Type type = module[id];
  if (type.kind == Type::Kind::Array) return module.arrayType(asWords(module, type.element), type.count);
  type.scalar = Scalar::U32;
  return module.intern(type);
}

/// The lanes of a vector, each cast to `scalar`.
std::vector<ValueId> castLanes(Builder &builder, ValueId vector, Scalar scalar) {
  const Type &type = builder.module[builder.function.values[vector].type];
  std::vector<ValueId> lanes;
  for (uint32_t lane = 0; lane < type.count; ++lane) {
    const ValueId part = builder.add(
        {.op = Op::Extract, .type = builder.module.scalarType(type.scalar), .operands = {vector}, .immediate = lane});
    lanes.push_back(builder.add(Op::Bitcast, builder.module.scalarType(scalar), {part}));
  }
  return lanes;
}

void accessAsWords(Builder &builder, Instruction &access) {
  const bool isLoad = access.op == Op::Load;
  const ValueId source = isLoad ? builder.load(access.variable, access.operands) : access.operands.back();
  const TypeId sourceType = builder.function.values[source].type;
  const bool isVector = builder.module[sourceType].kind == Type::Kind::Vector;
  const Op cast = isVector ? Op::Construct : Op::Bitcast;
  std::vector<ValueId> parts =
      isVector ? castLanes(builder, source, isLoad ? Scalar::F32 : Scalar::U32) : std::vector{source};
  if (isLoad)
    become(access, cast, std::move(parts));
  else
    access.operands.back() = builder.add(cast, asWords(builder.module, sourceType), std::move(parts));
}

void clearInLoop(Builder &builder, VariableId array) {
  Module &module = builder.module;
  const Type &type = module[module.variables[array].type];
  const Type &element = module[type.element];
  const TypeId word = module.scalarType(Scalar::U32);
  const VariableId counter = builder.newLocal("i", word);
  builder.store(counter, builder.word(0));
  Builder body = builder.at(builder.newBlock());
  const ValueId index = body.load(counter);
  body.breakIf(body.add(Op::UGe, module.scalarType(Scalar::Bool), {index, body.word(type.count)}));
  ValueId zero = body.constant(element.scalar, 0);
  if (element.kind == Type::Kind::Vector)
    zero = body.add(Op::Construct, type.element, std::vector(element.count, zero));
  body.store(array, zero, {index});
  body.store(counter, body.add(Op::Add, word, {index, body.word(1)}));
  builder.add({.op = Op::Loop, .blocks = {body.block}});
}

} // namespace

void expandSignedAtomics(Module &module) {
  const auto matches = [](const Instruction &atomic) {
    return atomic.op == Op::AtomicSMin || atomic.op == Op::AtomicSMax;
  };
  rewrite(module, matches, [&](Builder &builder, Instruction &atomic) {
    const TypeId word = atomic.type;
    const TypeId boolean = module.scalarType(Scalar::Bool);
    const ValueId value = atomic.operands.back();
    std::vector<ValueId> operands(atomic.operands.begin(), atomic.operands.end() - 1);
    const VariableId old = builder.newLocal("old", word);
    builder.store(old,
                  builder.add({.op = Op::AtomicLoad, .type = word, .operands = operands, .variable = atomic.variable}));

    Builder body = builder.at(builder.newBlock());
    const ValueId expected = body.load(old);
    body.breakIf(body.add(atomic.op == Op::AtomicSMin ? Op::SLe : Op::SGe, boolean, {expected, value}));
    operands.insert(operands.end(), {expected, value});
    const ValueId found =
        body.add({.op = Op::AtomicCompareExchange, .type = word, .operands = operands, .variable = atomic.variable});
    body.breakIf(body.add(Op::Eq, boolean, {found, expected}));
    body.store(old, found);
    builder.add({.op = Op::Loop, .blocks = {body.block}});
    become(atomic, Op::Load, {}, old);
  });
}

void relaxReadOnlyAtomics(Module &module) {
  const auto matches = [&](const Instruction &load) {
    return load.op == Op::AtomicLoad && module.variables[load.variable].access == Access::Read;
  };
  rewrite(module, matches, [](Builder &, Instruction &load) { load.op = Op::Load; });
}

void expandUniformLoads(Module &module) {
  const auto matches = [](const Instruction &load) { return load.op == Op::UniformLoad; };
  rewrite(module, matches, [](Builder &builder, Instruction &load) {
    const VariableId copy = builder.newLocal(load.name, load.type);
    builder.add(Op::Barrier);
    builder.store(copy, builder.load(load.variable, load.operands));
    builder.add(Op::WorkgroupBarrier);
    become(load, Op::Load, {}, copy);
  });
}

void storeSpecialFloatsAsWords(Module &module) {
  std::set<VariableId> retyped;
  for (const VariableId id : module.variables.ids()) {
    Variable &variable = module.variables[id];
    const auto isPlain = [](uint64_t bits) { return hasLiteral(Scalar::F32, bits); };
    if (std::ranges::all_of(variable.initializer, isPlain) || scalarOf(module, variable.type) != Scalar::F32) continue;
    variable.type = asWords(module, variable.type);
    retyped.insert(id);
  }
  rewrite(module, [&](const Instruction &access) { return retyped.contains(access.variable); }, accessAsWords);
}

void demoteScalarConstants(Module &module) {
  for (const VariableId id : module.variables.ids()) {
    Variable &variable = module.variables[id];
    if (variable.space == Space::Constant && module[variable.type].kind != Type::Kind::Array)
      variable.space = Space::Private;
  }
}

void clearArraysInLoops(Module &module) {
  constexpr size_t longestInitializer = 32;
  for (const Entry &entry : module.entries) {
    Function &function = module.functions[entry.function];
    const std::vector<VariableId> globals = reachableGlobals(module, entry.function);
    prepend(module, function, [&](Builder &builder) {
      for (const VariableId id : globals) {
        Variable &variable = module.variables[id];
        if (variable.space != Space::Private || variable.initializer.size() <= longestInitializer ||
            !isAllZeros(variable.initializer))
          continue;
        variable.initializer.clear();
        clearInLoop(builder, id);
      }
    });
  }
}

} // namespace unpoint::back::text
