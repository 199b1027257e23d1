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
  const auto rank = [](const Adapter &adapter) { return std::pair(!adapter.info.defect.empty(), adapter.info.kind); };
  std::optional<Adapter> best;
  size_t index = 0;
  // Later sources hold only software drivers, so they are not loaded once there is a sound device.
  for (const std::string &source : driverSources()) {
    for (Adapter &adapter : adaptersFrom(source))
      if (matches(adapter.info, index++, choice) && (!best || rank(adapter) < rank(*best))) best = std::move(adapter);
    if (best && best->info.defect.empty()) return *best;
  }
  if (!best || choice.empty()) noDevice(choice, best ? best->info.defect : "");
  return *best;
}

} // namespace unpoint::runtime

std::vector<unpoint::DeviceInfo> unpoint::listDevices() {
  std::vector<DeviceInfo> devices;
  for (const std::string &source : runtime::driverSources())
    for (const runtime::Adapter &adapter : runtime::adaptersFrom(source)) devices.push_back(adapter.info);
  return devices;
}
