#include "lower/stages/bindings.h"

#include "core/stages.h"
#include "lower/resources.h"

namespace unpoint::lower {
namespace {

/// `next` is the first binding after those that the source fixes.
Binding firstBindingFor(const EntryPoint &declared, Binding next, const TargetDescription &target) {
  const bool isVertex = declared.stage == Stage::Vertex;
  if (!declared.parameters) return {.set = isVertex ? 0U : 1U};
  // The source numbers the other stage's bindings too, and those cannot be seen from here. Each of Metal's stages has
  // slots of its own, and few of them.
  return target.stagesHaveOwnSlots ? next : Binding{.binding = std::max(next.binding, isVertex ? 100U : 200U)};
}

} // namespace

void separateBindings(llvm::Module &module, Context &context, const EntryPoint &declared) {
  if (!draws(declared.stage)) return;
  const Binding from = nextBinding({.arguments = declared.arguments});
  const Binding to = firstBindingFor(declared, from, context.target);
  const auto moved = [&](Binding binding) {
    const bool isChosen = binding.set == from.set && binding.binding >= from.binding;
    return isChosen ? Binding{to.set, to.binding + (binding.binding - from.binding)} : binding;
  };
  EntryPoint &entry = context.entry;
  for (Argument &argument : entry.arguments)
    if (argument.binding) argument.binding = moved(*argument.binding);
  if (entry.parameters) entry.parameters->binding = moved(entry.parameters->binding);
  for (InternalBuffer &buffer : entry.internal) buffer.binding = moved(buffer.binding);
  for (ConstantSampler &sampler : entry.samplers) sampler.binding = moved(sampler.binding);
  for (llvm::GlobalVariable &variable : module.globals())
    if (const std::optional<Binding> binding = ir::bindingOf(variable)) ir::setBinding(variable, moved(*binding));
}

} // namespace unpoint::lower
