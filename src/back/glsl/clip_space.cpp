#include "back/glsl/clip_space.h"

#include "shader/rewrite.h"

namespace unpoint::back::glsl {

using namespace shader;

void fitClipSpace(Module &module, EntryPoint &entry, const Dialect &dialect) {
  if (!abilitiesOf(entry.stage).feedsRasterizer) return;
  const bool flips = dialect.countsRowsUpwards && !std::exchange(entry.flipsY, true);
  const std::vector<StageVariable> &outputs = module.entries.front().outputs;
  const auto setsPosition = [&](const Instruction &output) {
    return output.op == Op::Output && outputs[output.immediate].builtIn == StageBuiltIn::Position;
  };
  rewrite(module, setsPosition, [&](Builder &builder, Instruction &output) {
    std::vector<ValueId> &lanes = output.operands;
    if (flips) lanes[1] = builder.compute(Op::FNeg, {lanes[1]});
    if (dialect.centresDepth)
      lanes[2] = builder.compute(Op::FSub, {builder.compute(Op::FAdd, {lanes[2], lanes[2]}), lanes[3]});
  });
}

} // namespace unpoint::back::glsl
