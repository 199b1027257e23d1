#include "runtime/adapter.h"
#include "runtime/error.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <cstdlib>
#include <sys/utsname.h>

namespace unpoint::runtime {
namespace {

/// Where scripts/setup.sh puts what Debian lacks.
std::string cacheFolder() {
  if (const char *chosen = std::getenv("UNPOINT_CACHE")) return chosen;
  llvm::SmallString<128> folder;
  llvm::sys::path::cache_directory(folder);
  return concat(folder.str(), "/unpoint");
}

/// Manifests to try in turn. The empty one stands for the system's drivers.
std::vector<std::string> driverSources() {
  if (std::getenv("VK_DRIVER_FILES") || std::getenv("VK_ICD_FILENAMES")) return {""};
  utsname system{};
  uname(&system);
  std::vector<std::string> sources = {
      "", concat(cacheFolder(), "/conda/share/vulkan/icd.d/lvp_icd.", std::string_view(system.machine), ".json"),
      "/usr/lib/chromium/vk_swiftshader_icd.json", "/opt/google/chrome/vk_swiftshader_icd.json"};
  llvm::erase_if(sources, [](const std::string &path) { return !path.empty() && !llvm::sys::fs::exists(path); });
  return sources;
}

std::vector<Adapter> adaptersFrom(const std::string &source) { return adaptersOf(std::make_shared<Instance>(source)); }

bool matches(const DeviceInfo &info, size_t index, llvm::StringRef choice) {
  if (size_t number = 0; !choice.getAsInteger(10, number)) return number == index;
  return llvm::StringRef(info.name).contains_insensitive(choice) ||
         llvm::StringRef(info.driver).contains_insensitive(choice);
}

[[noreturn]] void noDevice(std::string_view choice, const std::string &defect) {
  if (!choice.empty()) fail("no Vulkan device matches '", choice, "'; `unpoint devices` lists them");
  const std::string_view remedy = "Install a GPU driver, or SwiftShader (Debian's chromium-common)";
  if (defect.empty()) fail("no Vulkan device was found. ", remedy);
  fail("no Vulkan device can be trusted: ", defect, ". ", remedy, ", or insist with --device");
}

} // namespace

Adapter chooseAdapter(std::string_view choice) {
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
    for (const auto &[position, adapter] : llvm::enumerate(adaptersFrom(source))) {
      if (!matches(adapter.info, index++, choice)) continue;
      if (!adapter.info.defect.empty())
        lastResort = {source, position, adapter.info.defect};
      else if (!best || adapter.info.kind < best->info.kind)
        best = adapter;
    }
    if (best) return *best;
  }
  if (!lastResort || choice.empty()) noDevice(choice, lastResort ? lastResort->defect : "");
  return adaptersFrom(lastResort->source).at(lastResort->position);
}

} // namespace unpoint::runtime

std::vector<unpoint::DeviceInfo> unpoint::listDevices() {
  std::vector<DeviceInfo> devices;
  for (const std::string &source : runtime::driverSources())
    for (const runtime::Adapter &adapter : runtime::adaptersFrom(source)) devices.push_back(adapter.info);
  return devices;
}
