#include "abi/error.h"
#include "device/adapter.h"
#include "system/disk_cache.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>

namespace unpoint::device {
namespace {

/// Libraries to try in turn. The empty one stands for the system's drivers.
std::vector<std::string> driverSources() {
  if (std::getenv("VK_DRIVER_FILES") || std::getenv("VK_ICD_FILENAMES")) return {""};
  std::vector<std::string> sources = {"", "/usr/lib/chromium/libvk_swiftshader.so",
                                      "/opt/google/chrome/libvk_swiftshader.so"};
  // scripts/setup.sh puts a newer lavapipe than Debian's there.
  if (const std::filesystem::path cache = cacheFolder(); !cache.empty())
    sources.insert(sources.begin() + 1, cache / "conda/lib/libvulkan_lvp.so");
  std::error_code ignored;
  std::erase_if(sources,
                [&](const std::string &path) { return !path.empty() && !std::filesystem::exists(path, ignored); });
  return sources;
}

std::vector<Adapter> adaptersFrom(const std::string &source) { return adaptersOf(std::make_shared<Instance>(source)); }

bool matches(const DeviceInfo &info, size_t index, const std::string &choice) {
  const char *end = choice.data() + choice.size();
  if (size_t number = 0; std::from_chars(choice.data(), end, number) == std::from_chars_result{end, {}})
    return number == index;
  return strcasestr(info.name.c_str(), choice.c_str()) || strcasestr(info.driver.c_str(), choice.c_str());
}

std::string describeLack(std::string_view choice, const std::string &defect) {
  if (!choice.empty()) return concat("no Vulkan device matches '", choice, "'; `unpoint devices` lists them");
  const std::string_view remedy = "Install a GPU driver, or SwiftShader (Debian's chromium-common)";
  if (defect.empty()) return concat("no Vulkan device was found. ", remedy);
  return concat("no Vulkan device can be trusted: ", defect, ". ", remedy, ", or insist with --device");
}

} // namespace

Adapter chooseAdapter(std::string_view choice) {
  if (const char *usual = std::getenv("UNPOINT_DEVICE"); usual && choice.empty()) choice = usual;
  struct Defective {
    std::string source;
    size_t position;
    std::string defect;
  };
  // Not kept open: the libraries of one Mesa stop another from loading.
  std::optional<Defective> lastResort;
  size_t index = 0;
  // Later sources hold only software drivers, so they are not loaded once there is a sound device.
  for (const std::string &source : driverSources()) {
    std::optional<Adapter> best;
    const std::vector<Adapter> adapters = adaptersFrom(source);
    for (size_t position = 0; position < adapters.size(); ++position) {
      const Adapter &adapter = adapters[position];
      if (!matches(adapter.info, index++, std::string(choice))) continue;
      if (!adapter.info.defect.empty())
        lastResort = {source, position, adapter.info.defect};
      else if (!best || adapter.info.kind < best->info.kind)
        best = adapter;
    }
    if (best) return *best;
  }
  if (!lastResort || choice.empty())
    throw RunError(describeLack(choice, lastResort ? lastResort->defect : ""), RunError::Cause::NoDevice);
  return adaptersFrom(lastResort->source).at(lastResort->position);
}

} // namespace unpoint::device

std::vector<unpoint::DeviceInfo> unpoint::listDevices() {
  std::vector<DeviceInfo> devices;
  for (const std::string &source : device::driverSources())
    for (const device::Adapter &adapter : device::adaptersFrom(source)) devices.push_back(adapter.info);
  return devices;
}
