// The functions of <unpoint/device.h> and <unpoint/vulkan.h> for devices, buffers and images.
#include "abi/textures.h"
#include "api/calls.h"
#include "device/fusing.h"
#include "unpoint/vulkan.h"

#include <algorithm>
#include <sstream>

using namespace unpoint;
using namespace unpoint::api;
using namespace unpoint::device;

namespace {

FeatureSet featuresIn(const std::string &list) {
  const std::vector<Feature> known = knownFeatures.list();
  FeatureSet features;
  std::istringstream names(list);
  for (std::string name; std::getline(names, name, ',');) {
    const auto found = std::ranges::find(known, name, [](Feature feature) { return nameOf(feature); });
    if (found == known.end()) misuse("there is no feature '", name, "'");
    features.add(*found);
  }
  return features;
}

const std::shared_ptr<Context> &contextOf(const UnpointDevice *device) {
  return required(device, "the device")->context;
}

} // namespace

UnpointStatus unpoint_device_list(void (*visit)(void *, const char *, const char *), void *user) {
  return guarded([&] {
    required(visit, "the function");
    for (const DeviceInfo &info : listDevices()) visit(user, info.name.c_str(), info.driver.c_str());
  });
}

UnpointStatus unpoint_device_open(const char *choice, UnpointDevice **device) {
  return create(device, [&] { return UnpointDevice{openAndProbe(chooseAdapter(choice ? choice : ""))}; });
}

UnpointStatus unpoint_device_from_vulkan(const UnpointVulkanDevice *vulkan, UnpointDevice **device) {
  return create(device, [&] {
    required(vulkan, "the description");
    const auto instance = std::make_shared<Instance>(required(vulkan->get_instance_proc_addr, "vkGetInstanceProcAddr"),
                                                     required(vulkan->instance, "the instance"));
    Adapter adapter = adapterOf(instance, vulkan->physical_device, vulkan->queue_family,
                                featuresIn(vulkan->features ? vulkan->features : ""));
    return UnpointDevice{std::make_shared<Context>(std::move(adapter), required(vulkan->device, "the device"),
                                                   required(vulkan->queue, "the queue"))};
  });
}

void unpoint_device_destroy(UnpointDevice *device) { destroy(device); }

const char *unpoint_device_name(const UnpointDevice *device) {
  return device ? device->context->adapter.info.name.c_str() : "";
}

void unpoint_device_set_timeout(UnpointDevice *device, uint32_t milliseconds) {
  if (device) device->context->timeLimit = std::chrono::milliseconds(milliseconds);
}

void unpoint_device_set_interrupt(UnpointDevice *device, int (*asks)(void *), void *user) {
  if (device) device->context->interrupt = {asks, user};
}

UnpointStatus unpoint_buffer_create(UnpointDevice *device, size_t size, UnpointBuffer **buffer) {
  return create(buffer, [&] { return UnpointBuffer{std::make_shared<Buffer>(contextOf(device), size)}; });
}

UnpointStatus unpoint_buffer_view(const UnpointBuffer *buffer, size_t offset, size_t size, UnpointBuffer **view) {
  return create(view, [&] { return UnpointBuffer{required(buffer, "the buffer")->view.part(offset, size)}; });
}

UnpointStatus unpoint_buffer_from_vulkan(UnpointDevice *device, VkBuffer handle, size_t size, UnpointBuffer **buffer) {
  return create(buffer, [&] {
    return UnpointBuffer{std::make_shared<Buffer>(contextOf(device), required(handle, "the handle"), size)};
  });
}

VkBuffer unpoint_buffer_to_vulkan(const UnpointBuffer *buffer, VkDeviceSize *offset) {
  if (offset) *offset = buffer ? buffer->view.offset : 0;
  return buffer ? buffer->view.buffer->handle : VK_NULL_HANDLE;
}

void unpoint_buffer_destroy(UnpointBuffer *buffer) { destroy(buffer); }

size_t unpoint_buffer_size(const UnpointBuffer *buffer) { return buffer ? buffer->view.size : 0; }

void *unpoint_buffer_mapping(const UnpointBuffer *buffer) {
  return buffer && buffer->view.buffer->mapped ? buffer->view.buffer->mapped + buffer->view.offset : nullptr;
}

UnpointStatus unpoint_image_create(UnpointDevice *device, const UnpointImageShape *shape, UnpointImage **image) {
  return create(image, [&] {
    required(shape, "the shape");
    const std::optional<Dimension> dimension = dimensionNamed(required(shape->dimension, "the dimension"));
    const std::optional<TexelFormat> format = formatNamed(required(shape->format, "the format"));
    if (!dimension) misuse("there is no dimension '", shape->dimension, "'");
    if (!format) misuse("there is no format '", shape->format, "'");
    const auto given = [](uint32_t count) { return std::max(count, 1U); };
    const TextureLayout layout{*format,
                               {given(shape->size[0]), given(shape->size[1]), given(shape->size[2])},
                               given(shape->layers),
                               given(shape->levels)};
    return UnpointImage{std::make_shared<Image>(contextOf(device), layout, *dimension)};
  });
}

void unpoint_image_destroy(UnpointImage *image) { destroy(image); }

size_t unpoint_image_size(const UnpointImage *image) {
  return image ? bytesInLevels(image->image->layout, image->image->layout.levels) : 0;
}
