#include "core/dispatch_limits.h"
#include "runtime/error.h"
#include "runtime/job.h"

#include <llvm/ADT/DenseMap.h>
#include <spirv/unified1/spirv.hpp11>

namespace unpoint::runtime {
namespace {

/// The bytes of the module's workgroup variables, without the padding that a driver may add.
uint64_t workgroupBytes(std::span<const uint32_t> code) {
  constexpr size_t headerWords = 5;
  llvm::DenseMap<uint32_t, uint64_t> size; // of a type or of what it points to; for a constant, its value
  uint64_t total = 0;
  for (size_t at = headerWords, count = 0; at < code.size(); at += count) {
    count = code[at] >> spv::WordCountShift;
    if (count == 0 || at + count > code.size()) fail("the code is not SPIR-V");
    const auto operands = code.subspan(at + 1, count - 1);
    switch (static_cast<spv::Op>(code[at] & spv::OpCodeMask)) {
    case spv::Op::OpTypeBool: size[operands[0]] = 4; break;
    case spv::Op::OpTypeInt:
    case spv::Op::OpTypeFloat: size[operands[0]] = operands[1] / 8; break;
    case spv::Op::OpTypeVector: size[operands[0]] = size.lookup(operands[1]) * operands[2]; break;
    case spv::Op::OpTypeArray: size[operands[0]] = size.lookup(operands[1]) * size.lookup(operands[2]); break;
    case spv::Op::OpTypePointer: size[operands[0]] = size.lookup(operands[2]); break;
    case spv::Op::OpConstant: size[operands[1]] = operands[2]; break;
    case spv::Op::OpTypeStruct:
      for (const uint32_t member : operands.subspan(1)) size[operands[0]] += size.lookup(member);
      break;
    case spv::Op::OpVariable:
      if (static_cast<spv::StorageClass>(operands[2]) == spv::StorageClass::Workgroup)
        total += size.lookup(operands[0]);
      break;
    default: break;
    }
  }
  return total;
}

void require(uint64_t needed, uint64_t limit, std::string_view what) {
  if (needed > limit) fail("the kernel needs ", needed, ' ', what, ", but the device allows ", limit);
}

} // namespace

void checkLimits(const Job &job, const VkPhysicalDeviceLimits &limits) {
  uint64_t invocations = 1;
  for (size_t axis = 0; axis < 3; ++axis) {
    const char name = "XYZ"[axis];
    require(job.workgroupSize[axis], limits.maxComputeWorkGroupSize[axis],
            concat("threads along ", name, " in a workgroup"));
    require(job.groups[axis], limits.maxComputeWorkGroupCount[axis], concat("workgroups along ", name));
    if (uint64_t{job.groups[axis]} * job.workgroupSize[axis] > maxThreadsAlongAnAxis)
      fail("a dispatch can have at most ", maxThreadsAlongAnAxis, " threads along ", name);
    invocations *= job.workgroupSize[axis];
  }
  require(invocations, limits.maxComputeWorkGroupInvocations, "threads in a workgroup");
  require(workgroupBytes(job.code), limits.maxComputeSharedMemorySize, "bytes of workgroup memory");
  require(job.pushConstants.size(), limits.maxPushConstantsSize, "bytes of push constants");

  uint32_t storageBuffers = 0;
  for (const auto &[binding, buffer] : job.buffers) {
    require(binding.set + uint64_t{1}, limits.maxBoundDescriptorSets, "descriptor sets");
    if (buffer.uniform)
      require(buffer.content->size(), limits.maxUniformBufferRange, "bytes in a uniform buffer");
    else
      require(buffer.content->size(), limits.maxStorageBufferRange, "bytes in a storage buffer");
    storageBuffers += !buffer.uniform;
  }
  require(storageBuffers, limits.maxPerStageDescriptorStorageBuffers, "storage buffers");

  uint32_t storageTextures = 0;
  for (const auto &[binding, texture] : job.textures) {
    require(binding.set + uint64_t{1}, limits.maxBoundDescriptorSets, "descriptor sets");
    storageTextures += texture.use != TextureType::Use::Sampled;
  }
  for (const auto &[binding, state] : job.samplers)
    require(binding.set + uint64_t{1}, limits.maxBoundDescriptorSets, "descriptor sets");
  require(storageTextures, limits.maxPerStageDescriptorStorageImages, "storage textures");
  require(job.textures.size() - storageTextures, limits.maxPerStageDescriptorSampledImages, "sampled textures");
  require(job.samplers.size(), limits.maxPerStageDescriptorSamplers, "samplers");
}

} // namespace unpoint::runtime
