#include "unpoint/signature.h"

namespace unpoint {

std::string_view nameOf(Stage stage) {
  constexpr std::array names = {"compute", "vertex", "fragment", "mesh", "object", "intersection", "visible", "tile"};
  return names.at(static_cast<size_t>(stage));
}

std::optional<size_t> findArgument(const Signature &signature, std::string_view nameOrPosition) {
  for (size_t index = 0; index < signature.arguments.size(); ++index)
    if (signature.arguments[index].name == nameOrPosition || std::to_string(index) == nameOrPosition) return index;
  return std::nullopt;
}

std::string unusedArgumentName(const Signature &signature, std::string name) {
  while (findArgument(signature, name)) name += '_';
  return name;
}

} // namespace unpoint
