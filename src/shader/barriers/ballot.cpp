#include "shader/barriers/ballot.h"

#include <utility>

namespace unpoint::shader {

Builder addIf(Builder &builder, ValueId condition) {
  const BlockId arm = builder.newBlock();
  builder.add({.op = Op::If, .operands = {condition}, .blocks = {arm, builder.newBlock()}});
  return builder.at(arm);
}

Builder Ballot::inFirstInvocation(Builder &builder) const {
  const TypeId word = module.scalarType(Scalar::U32);
  ValueId bits = builder.add(Op::LocalId, word);
  for (uint32_t axis = 1; axis < entry.workgroupSize.size(); ++axis)
    if (entry.workgroupSize[axis] > 1)
      bits = builder.add(Op::Or, word, {bits, builder.add({.op = Op::LocalId, .type = word, .immediate = axis})});
  return addIf(builder, builder.add(Op::Eq, module.scalarType(Scalar::Bool), {bits, builder.word(0)}));
}

ValueId Ballot::any(Builder &builder, ValueId vote) {
  const TypeId word = module.scalarType(Scalar::U32);
  if (!box) {
    box = boxes.emplace_back(module.variables.add({.name = "votes", .type = word, .space = Space::Workgroup}));
    verdict = module.variables.add({.name = "verdict", .type = word, .space = Space::Workgroup});
  }
  addIf(builder, vote).add({.op = Op::AtomicStore, .operands = {builder.word(1)}, .variable = box});
  builder.add(Op::Barrier);
  Builder teller = inFirstInvocation(builder);
  teller.store(verdict,
               teller.add({.op = Op::AtomicExchange, .type = word, .operands = {teller.word(0)}, .variable = box}));
  const ValueId count = builder.add({.op = Op::UniformLoad, .type = word, .variable = verdict});
  return builder.add(Op::Ne, module.scalarType(Scalar::Bool), {count, builder.word(0)});
}

ValueId Ballot::anyOnce(Builder &builder, ValueId vote) {
  const VariableId own = boxes.emplace_back(
      module.variables.add({.name = "votes", .type = module.scalarType(Scalar::U32), .space = Space::Workgroup}));
  addIf(builder, vote).add({.op = Op::AtomicStore, .operands = {builder.word(1)}, .variable = own});
  builder.add(Op::Barrier);
  return builder.compute(Op::Ne, {builder.load(own), builder.word(0)});
}

void Ballot::finish() {
  if (boxes.empty()) return;
  Function &function = module.functions[entry.function];
  std::vector<ValueId> &body = function.blocks[function.body].instructions;
  const std::vector<ValueId> rest = std::exchange(body, {});
  Builder builder(module, function, function.body);
  Builder first = inFirstInvocation(builder);
  for (const VariableId id : boxes) first.add({.op = Op::AtomicStore, .operands = {builder.word(0)}, .variable = id});
  builder.add(Op::Barrier);
  body.insert(body.end(), rest.begin(), rest.end());
}

} // namespace unpoint::shader
