#include "lower/entry/assign_bindings.h"

#include "core/stages.h"

namespace unpoint::lower {
namespace {

Binding firstOpenBinding(const Signature &signature, const TargetDescription &target) {
  uint32_t next = 0;
  for (const Argument &argument : signature.arguments)
    if (const std::optional<Binding> &fixed = argument.fixedBinding; fixed && fixed->set == 0)
      next = std::max(next, fixed->binding + 1);
  if (!draws(signature.stage)) return {.binding = next};
  const bool isVertex = signature.stage == Stage::Vertex;
  if (!signature.pipelineFixesBindings) return {.set = isVertex ? 0U : 1U};
  // Each of Metal's stages has slots of its own, and few of them.
  return {.binding = target.stagesHaveOwnSlots ? next : std::max(next, isVertex ? 100U : 200U)};
}

/// The binding that an argument must have, if there is no choice.
std::optional<Binding> forcedBinding(uint32_t argument, const Context &context) {
  const std::vector<Placement> &placements = context.layout.placements;
  const auto *sampler = std::get_if<SamplerPlacement>(&placements[argument].form);
  if (!sampler || !sampler->combinedWith) return context.signature.arguments[argument].fixedBinding;
  if (!context.target.combinesSamplers) return std::nullopt;
  const std::optional<Binding> &fixed = context.signature.arguments[*sampler->combinedWith].fixedBinding;
  return fixed ? fixed : placements[*sampler->combinedWith].binding;
}

} // namespace

bool assignBindings(llvm::Module & /*module*/, Context &context) {
  Layout &layout = context.layout;
  Binding open = firstOpenBinding(context.signature, context.target);
  const auto takeOpen = [&] { return Binding{open.set, open.binding++}; };
  for (const auto [kind, index] : context.resources) {
    switch (kind) {
    case ir::Resource::Kind::Argument: {
      const std::optional<Binding> forced = forcedBinding(index, context);
      layout.placements[index].binding = forced ? *forced : takeOpen();
      break;
    }
    case ir::Resource::Kind::Parameters: layout.parameters->binding = takeOpen(); break;
    case ir::Resource::Kind::Internal: layout.internal[index].binding = takeOpen(); break;
    case ir::Resource::Kind::Sampler: layout.samplers[index].binding = takeOpen(); break;
    }
  }
  for (Placement &placement : layout.placements)
    if (const auto *buffer = std::get_if<BufferPlacement>(&placement.form); buffer && buffer->owner)
      placement.binding = layout.placements[*buffer->owner].binding;
  return false;
}

} // namespace unpoint::lower
