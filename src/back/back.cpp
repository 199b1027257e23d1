#include "back/back.h"

#include "back/spirv/spirv.h"

namespace unpoint::back {

std::string generate(Job &job) {
  switch (job.options.target) {
  case Target::Spirv: return spirv::generate(job);
  default: job.diagnostics.error({}, concat("this build cannot write ", nameOf(job.options.target))); return {};
  }
}

} // namespace unpoint::back
