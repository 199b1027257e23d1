#include "lower/entry/push_constants.h"

#include "core/stages.h"

namespace unpoint::lower {

bool choosePushConstants(llvm::Module & /*module*/, Context &context) {
  constexpr uint32_t bytesOnEveryDevice = 128;
  std::optional<ParameterBlock> &block = context.layout.parameters;
  if (context.options.pushConstants && abilitiesOf(context.signature.stage).ownsPushConstants &&
      context.target.hasPushConstants && block && block->size <= bytesOnEveryDevice)
    block->kind = ParameterBlock::Kind::PushConstant;
  return false;
}

} // namespace unpoint::lower
