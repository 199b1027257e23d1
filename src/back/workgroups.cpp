#include "back/workgroups.h"

#include "shader/typing.h"
#include "shader/walk.h"

namespace unpoint::back {

using namespace shader;

uint64_t workgroupBytesOf(const Module &module, const Entry &entry, uint64_t granule) {
  uint64_t total = 0;
  for (const VariableId id : reachableGlobals(module, entry.function)) {
    const TypeId type = module.variables[id].type;
    if (module.variables[id].space == Space::Workgroup)
      total += (countScalars(module, type) * bitsOf(scalarOf(module, type)) / 8 + granule - 1) / granule * granule;
  }
  return total;
}

void checkWorkgroups(Job &job) {
  const WorkgroupLimits &limits = job.target.workgroupLimits;
  for (size_t index = 0; index < job.entries.size(); ++index) {
    const Entry &entry = job.module.entries[index];
    const auto require = [&](uint64_t needed, uint32_t most, std::string_view what) {
      if (most != 0 && needed > most)
        job.diagnostics.error(job.entries[index].position,
                              concat('\'', job.entries[index].name, "' needs ", needed, ' ', what,
                                     " in a workgroup, but the ", job.target.name, " target allows ", most));
    };
    const Size3 &size = entry.workgroupSize;
    for (size_t axis = 0; axis < size.size(); ++axis)
      require(size[axis], limits.size[axis], concat("threads along ", "XYZ"[axis]));
    require(uint64_t{size[0]} * size[1] * size[2], limits.invocations, "threads");
    require(workgroupBytesOf(job.module, entry, 4), limits.bytes, "bytes of memory");
  }
}

} // namespace unpoint::back
