#include "device/machine_code.h"

namespace unpoint::device {
namespace {

/// Like `enumerate`, for items that must carry their type on the way in.
template <class Item, class Query> std::vector<Item> ask(const Query &query, VkStructureType type) {
  uint32_t count = 0;
  check(query(&count, nullptr), "describe the shader");
  std::vector<Item> items(count, Item{type});
  check(query(&count, items.data()), "describe the shader");
  return items;
}

auto about(auto function, VkPipeline pipeline, const Context &device) {
  const VkPipelineExecutableInfoKHR info{.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, .pipeline = pipeline};
  return [=, handle = device.handle](auto... results) { return function(handle, &info, results...); };
}

} // namespace

std::map<std::string, uint64_t> statisticsOf(VkPipeline pipeline, const Context &device) {
  const auto query = about(device.adapter.instance->vkGetPipelineExecutableStatisticsKHR, pipeline, device);
  std::map<std::string, uint64_t> statistics;
  for (const auto &item :
       ask<VkPipelineExecutableStatisticKHR>(query, VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR))
    if (item.format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR) statistics[item.name] = item.value.u64;
  return statistics;
}

std::map<std::string, std::string> listingsOf(VkPipeline pipeline, const Context &device) {
  const auto query =
      about(device.adapter.instance->vkGetPipelineExecutableInternalRepresentationsKHR, pipeline, device);
  auto items = ask<VkPipelineExecutableInternalRepresentationKHR>(
      query, VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR);
  std::map<std::string, std::string> listings;
  for (auto &item : items) {
    std::string &text = listings[item.name];
    text.resize(item.dataSize);
    item.pData = text.data();
  }
  auto count = static_cast<uint32_t>(items.size());
  check(query(&count, items.data()), "describe the shader");
  for (auto &[name, text] : listings) std::erase(text, '\0');
  return listings;
}

} // namespace unpoint::device
