#include "back/back.h"

#include "back/glsl/glsl.h"
#include "back/hlsl/hlsl.h"
#include "back/msl/msl.h"
#include "back/spirv/spirv.h"
#include "back/wgsl/wgsl.h"
#include "back/workgroups.h"

namespace unpoint::back {

std::string generate(Job &job) {
  checkWorkgroups(job);
  if (job.diagnostics.failed()) return {};
  switch (job.options.language) {
  case Target::Spirv: return spirv::generate(job);
  case Target::Wgsl: return wgsl::generate(job);
  case Target::Glsl: return glsl::generate(job);
  case Target::Hlsl: return hlsl::generate(job);
  case Target::Msl: return msl::generate(job);
  }
  internalError("unknown target");
}

} // namespace unpoint::back
