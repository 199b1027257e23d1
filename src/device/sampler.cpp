#include "device/sampler.h"

#include "core/textures.h"

namespace unpoint::device {

VkCompareOp compareOpOf(SamplerState::Compare compare) {
  // Vulkan lists them in the same order, from `Never`.
  return static_cast<VkCompareOp>(std::max(static_cast<int>(compare) - 1, 0));
}

Sampler::Sampler(std::shared_ptr<Context> owner, const SamplerState &wanted) : Resource(std::move(owner)) {
  constexpr std::array addresses = {VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE, VK_SAMPLER_ADDRESS_MODE_REPEAT,
                                    VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER};
  constexpr std::array borders = {VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK, VK_BORDER_COLOR_FLOAT_OPAQUE_BLACK,
                                  VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE};
  const SamplerState state = portable(wanted);
  const auto filter = [](SamplerState::Filter mode) {
    return mode == SamplerState::Filter::Linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  };
  const auto address = [&](size_t axis) { return addresses.at(static_cast<size_t>(state.address[axis])); };
  const bool compares = state.compare != SamplerState::Compare::None;
  const float anisotropy = std::min(static_cast<float>(state.anisotropy), context->adapter.limits.maxSamplerAnisotropy);
  const VkSamplerCreateInfo info{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                 .magFilter = filter(state.magnify),
                                 .minFilter = filter(state.minify),
                                 .mipmapMode = state.mipmap == SamplerState::Mipmap::Linear
                                                   ? VK_SAMPLER_MIPMAP_MODE_LINEAR
                                                   : VK_SAMPLER_MIPMAP_MODE_NEAREST,
                                 .addressModeU = address(0),
                                 .addressModeV = address(1),
                                 .addressModeW = address(2),
                                 .anisotropyEnable = anisotropy > 1,
                                 .maxAnisotropy = anisotropy,
                                 .compareEnable = compares,
                                 .compareOp = compareOpOf(state.compare),
                                 .minLod = state.minLevel,
                                 .maxLod = state.maxLevel,
                                 .borderColor = borders.at(static_cast<size_t>(state.border))};
  handle = {*context, context->vk.vkCreateSampler, context->vk.vkDestroySampler, info, "create a sampler"};
}

} // namespace unpoint::device
