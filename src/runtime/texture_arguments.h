// The textures and samplers of a launch whose data the host holds. Each throws a `RunError` if one does not suit.
#pragma once

#include "runtime/job.h"

namespace unpoint::runtime {

TextureLayout layoutOf(const EntryPoint &entry, const Launch &launch, size_t argument);
SamplerState stateOf(const EntryPoint &entry, const Launch &launch, size_t argument);

void bindTexturesAndSamplers(const EntryPoint &entry, Launch &launch, Job &job);

} // namespace unpoint::runtime
