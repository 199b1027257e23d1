// Binds a launch's textures and samplers as the entry point's interface says.
#pragma once

#include "runtime/job.h"

namespace unpoint::runtime {

/// Throws a `RunError` if one does not suit its argument.
void bindTexturesAndSamplers(const EntryPoint &entry, Launch &launch, Job &job);

/// For a role that concerns a texture or sampler, which the function above has accepted.
Size3 implicitValueOfHandle(const ImplicitParameter &parameter, const Launch &launch);

} // namespace unpoint::runtime
