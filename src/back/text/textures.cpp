#include "back/text/textures.h"

namespace unpoint::back::text {

std::string callWith(std::string_view callee, std::vector<std::string> arguments) {
  std::erase(arguments, "");
  return concat(callee, '(', join(arguments), ')');
}

std::string vectorOf(std::string_view stem, const std::vector<std::string> &lanes, std::string_view suffix) {
  return lanes.size() <= 1 ? join(lanes) : callWith(concat(stem, lanes.size(), suffix), lanes);
}

std::vector<std::string> withLayer(const TextureAccess &access, std::string_view cast) {
  std::vector<std::string> lanes = access.coordinates;
  if (!access.layer.empty()) lanes.push_back(cast.empty() ? access.layer : callWith(cast, {access.layer}));
  return lanes;
}

std::string shapeName(const TextureType &type) {
  const Dimension dimension = type.dimension;
  if (type.isMultisampled) return "2DMS";
  return concat(isCube(dimension) ? "Cube" : concat(axesOf(dimension), 'D'), isArray(dimension) ? "Array" : "");
}

std::string qualifierOf(TexelFormat format) {
  constexpr std::array<std::string_view, 5> suffixes = {"", "_snorm", "ui", "i", "f"};
  return concat(std::string_view("rgba", format.channels), +format.bits,
                suffixes.at(static_cast<size_t>(format.number)));
}

} // namespace unpoint::back::text
