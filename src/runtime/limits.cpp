#include "core/dispatch_limits.h"
#include "runtime/error.h"
#include "runtime/job.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>
#include <spirv/unified1/spirv.hpp11>

namespace unpoint::runtime {
namespace {

void forEachInstruction(const Shader &shader, llvm::function_ref<void(spv::Op, std::span<const uint32_t>)> visit) {
  constexpr size_t headerWords = 5;
  const std::span<const uint32_t> code = shader.code;
  for (size_t at = headerWords, count = 0; at < code.size(); at += count) {
    count = code[at] >> spv::WordCountShift;
    if (count == 0 || at + count > code.size()) fail("the code is not SPIR-V");
    visit(static_cast<spv::Op>(code[at] & spv::OpCodeMask), code.subspan(at + 1, count - 1));
  }
}

/// The bytes of the module's workgroup variables, without the padding that a driver may add.
uint64_t workgroupBytes(const Shader &kernel) {
  llvm::DenseMap<uint32_t, uint64_t> size; // of a type or of what it points to; for a constant, its value
  uint64_t total = 0;
  forEachInstruction(kernel, [&](spv::Op op, std::span<const uint32_t> operands) {
    switch (op) {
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
  });
  return total;
}

class LimitCheck {
public:
  LimitCheck(const Job &job, const Adapter &adapter) : job(job), adapter(adapter), limits(adapter.limits) {}

  void dispatch() const {
    for (size_t axis = 0; axis < 3; ++axis) {
      const char name = "XYZ"[axis];
      require(job.workgroupSize[axis], limits.maxComputeWorkGroupSize[axis],
              concat("threads along ", name, " in a workgroup"));
      require(job.groups[axis], limits.maxComputeWorkGroupCount[axis], concat("workgroups along ", name));
      if (uint64_t{job.groups[axis]} * job.workgroupSize[axis] > maxThreadsAlongAnAxis)
        fail("a dispatch can have at most ", maxThreadsAlongAnAxis, " threads along ", name);
    }
    require(job.invocations(), limits.maxComputeWorkGroupInvocations, "threads in a workgroup");
    if (job.subgroupSize) subgroups();
    require(workgroupBytes(job.shaders.front()), limits.maxComputeSharedMemorySize, "bytes of workgroup memory");
  }

  void stages() const {
    for (const Shader &shader : job.shaders)
      forEachInstruction(shader, [&](spv::Op op, std::span<const uint32_t> operands) {
        if (op == spv::Op::OpCapability && adapter.lackedCapabilities.contains(operands[0]))
          lacks(adapter.lackedCapabilities.at(operands[0]));
      });
    const auto writesBuffer = [](const auto &slot) { return slot.second.written; };
    const auto writesTexture = [](const auto &slot) { return slot.second.use >= TextureType::Use::Write; };
    if (!adapter.fragmentsCanWrite &&
        (llvm::any_of(job.buffers, writesBuffer) || llvm::any_of(job.textures, writesTexture)))
      lacks("fragmentStoresAndAtomics");
  }

  void drawing() const {
    const Frame &frame = job.drawing->frame;
    require(frame.width, std::min(limits.maxFramebufferWidth, limits.maxViewportDimensions[0]), "pixels across");
    require(frame.height, std::min(limits.maxFramebufferHeight, limits.maxViewportDimensions[1]), "pixels down");
    for (const auto &[location, target] : frame.targets)
      require(location + uint64_t{1}, limits.maxColorAttachments, "render targets");
    const Geometry &geometry = job.drawing->geometry;
    require(geometry.buffers.size(), limits.maxVertexInputBindings, "vertex buffers");
    for (const VertexBuffer &buffer : geometry.buffers) {
      require(buffer.stride, limits.maxVertexInputBindingStride, "bytes for each vertex");
      for (const Attribute &attribute : buffer.attributes) {
        require(attribute.location + uint64_t{1}, limits.maxVertexInputAttributes, "attributes");
        require(attribute.offset, limits.maxVertexInputAttributeOffset, "bytes before an attribute");
      }
    }
  }

  void resources() const {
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

private:
  void subgroups() const {
    if (job.hasFullSubgroups())
      require(job.invocations(), limits.maxComputeWorkGroupSize[0], "threads in one row of a workgroup");
    if (adapter.mostPinnedSubgroups)
      require(job.invocations(), uint64_t{adapter.mostPinnedSubgroups} * job.subgroupSize,
              concat("threads in a workgroup with subgroups of ", job.subgroupSize));
  }

  void require(uint64_t needed, uint64_t limit, std::string_view what) const {
    if (needed > limit)
      fail(job.drawing ? "the drawing" : "the kernel", " needs ", needed, ' ', what, ", but the device allows ", limit);
  }

  [[noreturn]] void lacks(std::string_view feature) const {
    fail("the drawing needs Vulkan's ", feature, ", which ", adapter.info.name, " lacks");
  }

  const Job &job;
  const Adapter &adapter;
  const VkPhysicalDeviceLimits &limits;
};

} // namespace

void checkLimits(const Job &job, const Adapter &adapter) {
  const LimitCheck check(job, adapter);
  if (job.drawing) {
    check.stages();
    check.drawing();
  } else {
    check.dispatch();
  }
  check.resources();
}

} // namespace unpoint::runtime
