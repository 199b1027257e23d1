#include "lower/entry/push_constants.h"

namespace unpoint::lower {

bool choosePushConstants(llvm::Module & /*module*/, Context &context) {
  constexpr uint32_t bytesOnEveryDevice = 128;
  std::optional<ParameterBlock> &block = context.entry.parameters;
  // A pipeline has one block of them.
  if (context.options.pushConstants && context.entry.stage != Stage::Fragment && context.target.hasPushConstants &&
      block && block->size <= bytesOnEveryDevice)
    block->kind = ParameterBlock::Kind::PushConstant;
  return false;
}

} // namespace unpoint::lower
