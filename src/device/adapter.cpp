#include "device/adapter.h"

#include "abi/error.h"
#include "device/matrices.h"

#include <algorithm>
#include <spirv/unified1/spirv.hpp11>
#include <utility>
#include <vulkan/vulkan_beta.h>

namespace unpoint::device {
namespace {

/// The oldest lavapipe that is known to run long loops to their end.
constexpr uint32_t firstSoundLavapipe = VK_MAKE_API_VERSION(0, 26, 2, 0);

constexpr VkSubgroupFeatureFlags subgroupOperations =
    VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_VOTE_BIT | VK_SUBGROUP_FEATURE_ARITHMETIC_BIT |
    VK_SUBGROUP_FEATURE_BALLOT_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT;

// VK_KHR_shader_maximal_reconvergence is newer than Debian's headers.
constexpr const char *reconvergenceExtension = "VK_KHR_shader_maximal_reconvergence";
struct ReconvergenceFeatures {
  int32_t sType = 1000434000;
  void *pNext = nullptr;
  VkBool32 shaderMaximalReconvergence = VK_FALSE;
};

/// What a device offers, in the form that `vkCreateDevice` takes. The structures point at each other.
class Capabilities {
public:
  Capabilities(const Instance &vk, VkPhysicalDevice device)
      : available(enumerate<VkExtensionProperties>(vk.vkEnumerateDeviceExtensionProperties, device, nullptr)) {
    chain(storage16);
    if (enable(VK_KHR_8BIT_STORAGE_EXTENSION_NAME)) chain(storage8);
    if (enable(VK_KHR_SHADER_FLOAT16_INT8_EXTENSION_NAME)) chain(narrow);
    if (enable(VK_KHR_SHADER_SUBGROUP_EXTENDED_TYPES_EXTENSION_NAME)) chain(subgroupTypes);
    if (enable(VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME)) chain(executables);
    if (enable(VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME)) chain(sizeControl);
    if (enable(reconvergenceExtension)) chain(reconvergence);
    if (enable(VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME)) chain(portability);
    if (enable(VK_KHR_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME)) chain(addresses);
    if (enable(VK_KHR_SHADER_ATOMIC_INT64_EXTENSION_NAME)) chain(wideAtomics);
    if (enable(VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME)) chain(floatAtomics);
    if (enable(VK_KHR_SHADER_INTEGER_DOT_PRODUCT_EXTENSION_NAME)) chain(dotProducts);
    if (enable(VK_KHR_SHADER_CLOCK_EXTENSION_NAME)) chain(clocks);
    if (offers(matrixExtension) && multipliesMetalsMatrices(vk, device) &&
        enable(VK_KHR_VULKAN_MEMORY_MODEL_EXTENSION_NAME) && enable(matrixExtension)) {
      chain(memoryModel);
      chain(matrices);
    }
    chain(drawParameters);
    chain(views);
    enable(VK_EXT_SHADER_VIEWPORT_INDEX_LAYER_EXTENSION_NAME);
    enable(VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME);
    enable(VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME);
    vk.vkGetPhysicalDeviceFeatures2(device, &core);
    addresses.bufferDeviceAddressCaptureReplay = addresses.bufferDeviceAddressMultiDevice = VK_FALSE;
    // The model alone would forbid the device's scope to every shader.
    memoryModel.vulkanMemoryModel &= memoryModel.vulkanMemoryModelDeviceScope;
  }
  Capabilities(const Capabilities &) = delete;
  Capabilities &operator=(const Capabilities &) = delete;

  bool offers(std::string_view extension) const {
    return std::ranges::any_of(available, [&](const auto &offered) { return extension == offered.extensionName; });
  }

  FeatureSet features(const VkPhysicalDeviceSubgroupProperties &subgroups) const {
    const std::initializer_list<std::pair<Feature, bool>> table = {
        {Feature::Int8, narrow.shaderInt8},
        {Feature::Int16, core.features.shaderInt16},
        {Feature::Int64, core.features.shaderInt64},
        {Feature::F16, narrow.shaderFloat16},
        {Feature::F64, core.features.shaderFloat64},
        {Feature::CubeArrays, core.features.imageCubeArray},
        {Feature::Storage8, storage8.storageBuffer8BitAccess},
        {Feature::Storage16, storage16.storageBuffer16BitAccess},
        {Feature::Addresses, addresses.bufferDeviceAddress},
        {Feature::Atomics64, wideAtomics.shaderBufferInt64Atomics},
        {Feature::FloatAtomics, floatAtomics.shaderBufferFloat32AtomicAdd},
        {Feature::DotProducts, dotProducts.shaderIntegerDotProduct},
        {Feature::Clock, clocks.shaderSubgroupClock},
        {Feature::Matrices, matrices.cooperativeMatrix && memoryModel.vulkanMemoryModel && controlsSubgroupSize()},
        {Feature::Reconvergence, reconvergence.shaderMaximalReconvergence},
        {Feature::Subgroups, (subgroups.supportedStages & VK_SHADER_STAGE_COMPUTE_BIT) &&
                                 (subgroups.supportedOperations & subgroupOperations) == subgroupOperations},
    };
    FeatureSet set;
    for (const auto &[feature, present] : table)
      if (present) set.add(feature);
    return set;
  }

  void describeStages(Adapter &adapter) const {
    using enum spv::Capability;
    const std::initializer_list<std::tuple<spv::Capability, std::string_view, bool>> table = {
        {ClipDistance, "shaderClipDistance", core.features.shaderClipDistance},
        {CullDistance, "shaderCullDistance", core.features.shaderCullDistance},
        {SampleRateShading, "sampleRateShading", core.features.sampleRateShading},
        {Geometry, "geometryShader", core.features.geometryShader},
        {MultiViewport, "multiViewport", core.features.multiViewport},
        {MultiView, "multiview", views.multiview},
        {DrawParameters, "shaderDrawParameters", drawParameters.shaderDrawParameters},
        {ShaderViewportIndexLayerEXT, VK_EXT_SHADER_VIEWPORT_INDEX_LAYER_EXTENSION_NAME,
         offers(VK_EXT_SHADER_VIEWPORT_INDEX_LAYER_EXTENSION_NAME)},
    };
    for (const auto &[capability, name, present] : table)
      if (!present) adapter.lackedCapabilities[static_cast<uint32_t>(capability)] = name;
    adapter.fragmentsCanWrite = core.features.fragmentStoresAndAtomics;
  }

  bool controlsSubgroupSize() const { return sizeControl.subgroupSizeControl && sizeControl.computeFullSubgroups; }

  VkDeviceCreateInfo createInfo(const VkDeviceQueueCreateInfo &queue) const {
    return {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
            .pNext = &core,
            .queueCreateInfoCount = 1,
            .pQueueCreateInfos = &queue,
            .enabledExtensionCount = static_cast<uint32_t>(enabled.size()),
            .ppEnabledExtensionNames = enabled.data()};
  }

private:
  bool enable(const char *extension) {
    if (!offers(extension)) return false;
    enabled.push_back(extension);
    return true;
  }

  void chain(auto &structure) { structure.pNext = std::exchange(core.pNext, &structure); }

  std::vector<VkExtensionProperties> available;
  std::vector<const char *> enabled;
  VkPhysicalDeviceFeatures2 core{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR executables{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR};
  VkPhysicalDevice8BitStorageFeatures storage8{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES};
  VkPhysicalDevice16BitStorageFeatures storage16{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES};
  VkPhysicalDeviceShaderFloat16Int8Features narrow{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES};
  VkPhysicalDeviceSubgroupSizeControlFeatures sizeControl{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES};
  VkPhysicalDeviceShaderSubgroupExtendedTypesFeatures subgroupTypes{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES};
  VkPhysicalDeviceShaderDrawParametersFeatures drawParameters{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_DRAW_PARAMETERS_FEATURES};
  VkPhysicalDeviceBufferDeviceAddressFeatures addresses{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES};
  VkPhysicalDeviceShaderAtomicInt64Features wideAtomics{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES};
  VkPhysicalDeviceShaderAtomicFloatFeaturesEXT floatAtomics{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT};
  VkPhysicalDeviceShaderIntegerDotProductFeatures dotProducts{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_INTEGER_DOT_PRODUCT_FEATURES};
  VkPhysicalDeviceShaderClockFeaturesKHR clocks{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CLOCK_FEATURES_KHR};
  VkPhysicalDeviceVulkanMemoryModelFeatures memoryModel{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES};
  MatrixFeatures matrices;
  ReconvergenceFeatures reconvergence;
  VkPhysicalDevicePortabilitySubsetFeaturesKHR portability{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PORTABILITY_SUBSET_FEATURES_KHR};
  VkPhysicalDeviceMultiviewFeatures views{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MULTIVIEW_FEATURES};
};

DeviceInfo::Kind kindOf(VkPhysicalDeviceType type) {
  switch (type) {
  case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return DeviceInfo::Kind::Discrete;
  case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return DeviceInfo::Kind::Integrated;
  case VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU: return DeviceInfo::Kind::Virtual;
  case VK_PHYSICAL_DEVICE_TYPE_CPU: return DeviceInfo::Kind::Software;
  default: return DeviceInfo::Kind::Other;
  }
}

bool filtersWideFloats(const Instance &vk, VkPhysicalDevice device) {
  constexpr VkFormat formats[] = {VK_FORMAT_R32_SFLOAT, VK_FORMAT_R32G32_SFLOAT, VK_FORMAT_R32G32B32A32_SFLOAT};
  return std::ranges::all_of(formats, [&](VkFormat format) {
    VkFormatProperties properties;
    vk.vkGetPhysicalDeviceFormatProperties(device, format, &properties);
    return properties.optimalTilingFeatures & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
  });
}

/// A mode counts if the device has it for every width of float that it has.
void addFloatControls(FeatureSet &features, const VkPhysicalDeviceFloatControlsProperties &controls) {
  const auto addIf = [&](Feature mode, bool forHalves, bool forFloats, bool forDoubles) {
    if ((forHalves || !features.has(Feature::F16)) && forFloats && (forDoubles || !features.has(Feature::F64)))
      features.add(mode);
  };
  addIf(Feature::Specials, controls.shaderSignedZeroInfNanPreserveFloat16,
        controls.shaderSignedZeroInfNanPreserveFloat32, controls.shaderSignedZeroInfNanPreserveFloat64);
  addIf(Feature::RoundEven, controls.shaderRoundingModeRTEFloat16, controls.shaderRoundingModeRTEFloat32,
        controls.shaderRoundingModeRTEFloat64);
  addIf(Feature::Subnormals, controls.shaderDenormPreserveFloat16, controls.shaderDenormPreserveFloat32,
        controls.shaderDenormPreserveFloat64);
  const bool halvesStandAlone =
      controls.denormBehaviorIndependence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL ||
      (controls.denormBehaviorIndependence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY &&
       !features.has(Feature::F64));
  if (controls.shaderDenormPreserveFloat16 && halvesStandAlone) features.add(Feature::Subnormals16);
}

QuirkSet quirksOf(const VkPhysicalDeviceDriverProperties &driver) {
  using enum Quirk;
  switch (driver.driverID) {
  // These two run all lanes in step, and divide with the processor's instructions.
  case VK_DRIVER_ID_GOOGLE_SWIFTSHADER: return {LoopExits, UnsignedToFloat, LevelOffsets};
  case VK_DRIVER_ID_MESA_LLVMPIPE: return {DeepNesting, SubgroupBarriers, WrappingCounters, WholeDoubles, IdleLoads};
  case VK_DRIVER_ID_MAX_ENUM: return knownQuirks;
  default:
    return std::string_view(driver.driverInfo).find("Mesa") != std::string_view::npos
               ? QuirkSet{WrappingCounters, InexactDivision, Divergence}
               : QuirkSet{InexactDivision, Divergence};
  }
}

DeviceInfo describe(const Instance &vk, VkPhysicalDevice device) {
  const Capabilities capabilities(vk, device);
  VkPhysicalDeviceDriverProperties driver{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES,
                                          .driverID = VK_DRIVER_ID_MAX_ENUM};
  VkPhysicalDeviceSubgroupProperties subgroups{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
  if (capabilities.offers(VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME)) subgroups.pNext = &driver;
  VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &subgroups};
  VkPhysicalDeviceFloatControlsProperties controls{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES,
                                                   &subgroups};
  if (capabilities.offers(VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME)) all.pNext = &controls;
  vk.vkGetPhysicalDeviceProperties2(device, &all);

  const bool lavapipe = driver.driverID == VK_DRIVER_ID_MESA_LLVMPIPE;
  DeviceInfo info{.name = all.properties.deviceName,
                  .driver = lavapipe ? "lavapipe" : driver.driverName,
                  .kind = kindOf(all.properties.deviceType),
                  .features = capabilities.features(subgroups),
                  .quirks = quirksOf(driver)};
  addFloatControls(info.features, controls);
  if (filtersWideFloats(vk, device)) info.features.add(Feature::Filter32);
  if (driver.driverInfo[0]) info.driver += std::string(", ") + driver.driverInfo;
  if (lavapipe && all.properties.driverVersion < firstSoundLavapipe)
    info.defect = "this lavapipe may end loops after 65,535 iterations without a word";
  return info;
}

uint64_t largestAllocationOf(const Instance &vk, VkPhysicalDevice device) {
  VkPhysicalDeviceMaintenance3Properties memory{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES};
  VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &memory};
  vk.vkGetPhysicalDeviceProperties2(device, &all);
  return memory.maxMemoryAllocationSize;
}

uint64_t importAlignmentOf(const Instance &vk, VkPhysicalDevice device) {
  VkPhysicalDeviceExternalMemoryHostPropertiesEXT host{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_MEMORY_HOST_PROPERTIES_EXT};
  VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &host};
  if (Capabilities(vk, device).offers(VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME))
    vk.vkGetPhysicalDeviceProperties2(device, &all);
  return host.minImportedHostPointerAlignment;
}

/// Where the driver has a choice of widths, this is the one nearest to Metal's.
void chooseSubgroupSize(Adapter &adapter) {
  if (!adapter.info.features.has(Feature::Subgroups)) return;
  const Capabilities capabilities(*adapter.instance, adapter.handle);
  VkPhysicalDeviceSubgroupSizeControlProperties sizes{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES};
  VkPhysicalDeviceSubgroupProperties subgroups{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
  if (capabilities.offers(VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME)) subgroups.pNext = &sizes;
  VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &subgroups};
  adapter.instance->vkGetPhysicalDeviceProperties2(adapter.handle, &all);

  constexpr uint32_t preferred = 32;
  adapter.fillsSubgroups = capabilities.controlsSubgroupSize();
  if (sizes.minSubgroupSize == sizes.maxSubgroupSize) {
    adapter.info.subgroupSize = subgroups.subgroupSize;
  } else if (adapter.fillsSubgroups && (sizes.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT)) {
    adapter.info.subgroupSize = std::clamp(preferred, sizes.minSubgroupSize, sizes.maxSubgroupSize);
    adapter.mostPinnedSubgroups = sizes.maxComputeWorkgroupSubgroups;
  }
}

} // namespace

std::vector<Adapter> adaptersOf(const std::shared_ptr<const Instance> &instance) {
  const Instance &vk = *instance;
  if (!vk.handle) return {};
  std::vector<Adapter> adapters;
  for (VkPhysicalDevice device : enumerate<VkPhysicalDevice>(vk.vkEnumeratePhysicalDevices, vk.handle)) {
    VkPhysicalDeviceProperties properties;
    vk.vkGetPhysicalDeviceProperties(device, &properties);
    const auto families = enumerate<VkQueueFamilyProperties>(vk.vkGetPhysicalDeviceQueueFamilyProperties, device);
    const auto familyFor = [&](VkQueueFlags work) {
      return std::ranges::find_if(families, [&](const auto &family) { return (family.queueFlags & work) == work; });
    };
    const auto both = familyFor(VK_QUEUE_COMPUTE_BIT | VK_QUEUE_GRAPHICS_BIT);
    const auto compute = both != families.end() ? both : familyFor(VK_QUEUE_COMPUTE_BIT);
    if (properties.apiVersion < VK_API_VERSION_1_1 || compute == families.end()) continue;
    adapters.push_back({instance, device, describe(vk, device), properties.limits,
                        static_cast<uint32_t>(compute - families.begin()), compute->timestampValidBits});
    adapters.back().build =
        concat(properties.vendorID, ' ', properties.deviceID, ' ', properties.driverVersion, ' ',
               std::string(std::begin(properties.pipelineCacheUUID), std::end(properties.pipelineCacheUUID)));
    adapters.back().largestAllocation = largestAllocationOf(vk, device);
    adapters.back().importAlignment = importAlignmentOf(vk, device);
    chooseSubgroupSize(adapters.back());
    adapters.back().canDraw = both != families.end();
    Capabilities(vk, device).describeStages(adapters.back());
  }
  return adapters;
}

Adapter adapterOf(const std::shared_ptr<const Instance> &instance, VkPhysicalDevice device, uint32_t queueFamily,
                  FeatureSet enabled) {
  const std::vector<Adapter> all = adaptersOf(instance);
  const auto found = std::ranges::find(all, device, &Adapter::handle);
  if (found == all.end()) misuse("the instance has no such device with Vulkan 1.1");
  const auto families = enumerate<VkQueueFamilyProperties>(instance->vkGetPhysicalDeviceQueueFamilyProperties, device);
  if (queueFamily >= families.size() || !(families[queueFamily].queueFlags & VK_QUEUE_COMPUTE_BIT))
    misuse("queue family ", queueFamily, " cannot compute");
  Adapter adapter = *found;
  adapter.queueFamily = queueFamily;
  adapter.timestampBits = families[queueFamily].timestampValidBits;
  adapter.info.features = adapter.info.features & enabled;
  // The host need not have enabled what it takes to fix a subgroup's width.
  if (std::exchange(adapter.fillsSubgroups, false) || !enabled.has(Feature::Subgroups)) adapter.info.subgroupSize = 0;
  adapter.mostPinnedSubgroups = 0;
  adapter.limits.maxSamplerAnisotropy = 1;
  adapter.importAlignment = 0;
  adapter.canDraw = false;
  return adapter;
}

VkDevice openDevice(const Adapter &adapter) {
  const Instance &vk = *adapter.instance;
  const float priority = 1;
  const VkDeviceQueueCreateInfo queueInfo{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                          .queueFamilyIndex = adapter.queueFamily,
                                          .queueCount = 1,
                                          .pQueuePriorities = &priority};
  // Among the features is robust buffer access, so a stray index cannot take the process down.
  const Capabilities capabilities(vk, adapter.handle);
  const VkDeviceCreateInfo info = capabilities.createInfo(queueInfo);
  VkDevice handle = VK_NULL_HANDLE;
  check(vk.vkCreateDevice(adapter.handle, &info, nullptr, &handle), "open the device");
  return handle;
}

} // namespace unpoint::device
