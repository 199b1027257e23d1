// Asks a driver about a compute pipeline, through VK_KHR_pipeline_executable_properties.
#pragma once

#include "device/context.h"

#include <map>

namespace unpoint::device {

/// Those that are whole numbers. The pipeline must have been created to capture them.
std::map<std::string, uint64_t> statisticsOf(VkPipeline pipeline, const Context &device);

/// The driver's intermediate forms and assembly. The pipeline must have been created to capture them.
std::map<std::string, std::string> listingsOf(VkPipeline pipeline, const Context &device);

} // namespace unpoint::device
