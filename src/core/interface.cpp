#include "unpoint/interface.h"

namespace unpoint {

std::optional<size_t> findArgument(const EntryPoint &entry, std::string_view nameOrPosition) {
  for (size_t index = 0; index < entry.arguments.size(); ++index)
    if (entry.arguments[index].name == nameOrPosition || std::to_string(index) == nameOrPosition) return index;
  return std::nullopt;
}

} // namespace unpoint
