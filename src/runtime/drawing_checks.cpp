#include "runtime/drawing_checks.h"

#include "abi/error.h"
#include "abi/textures.h"

#include <algorithm>
#include <functional>

namespace unpoint::runtime {
namespace {

std::vector<StageVariable> withLocations(std::vector<StageVariable> variables) {
  std::erase_if(variables, std::not_fn(hasLocationOfItsOwn));
  return variables;
}

std::string typeOf(const StageVariable &variable) {
  return concat(nameOf(variable.number), variable.lanes > 1 ? concat(variable.lanes) : "");
}

void checkStage(const StageLaunch &given, Stage stage) {
  if (!given.entry || !given.launch || given.entry->stage != stage) fail("a drawing needs a ", nameOf(stage), " stage");
}

void checkVaryings(const EntryPoint &vertex, const EntryPoint &fragment) {
  const auto outputs = withLocations(vertex.outputs);
  for (const StageVariable &input : withLocations(fragment.inputs)) {
    const auto output = std::ranges::find_if(outputs, [&](const StageVariable &candidate) {
      const bool isStranger = !input.link.empty() && !candidate.link.empty() && input.link != candidate.link;
      return candidate.location == input.location && !isStranger;
    });
    if (output == outputs.end())
      fail("'", fragment.name, "' reads the varying '", input.name, "', which '", vertex.name, "' does not write");
    if (output->number != input.number || output->lanes < input.lanes)
      fail("'", fragment.name, "' reads the varying '", input.name, "' as ", typeOf(input), ", but '", vertex.name,
           "' writes it as ", typeOf(*output));
  }
}

/// One more than the highest that is drawn.
uint64_t verticesReached(const Geometry &geometry) {
  if (geometry.indices.empty() || !geometry.vertices) return uint64_t{geometry.firstVertex} + geometry.vertices;
  if (geometry.vertices > geometry.indices.size())
    fail(geometry.vertices, " vertices are to be drawn, but there are only ", geometry.indices.size(), " indices");
  return uint64_t{geometry.firstVertex} + std::ranges::max(std::span(geometry.indices).first(geometry.vertices)) + 1;
}

void checkAttribute(const StageVariable &input, const Attribute &attribute, const VertexBuffer &buffer,
                    uint64_t reached) {
  if (attribute.number != input.number)
    fail("the attribute '", input.name, "' takes ", nameOf(input.number), ", not ", nameOf(attribute.number));
  const uint64_t end = attribute.offset + uint64_t{attribute.lanes} * sizeof(uint32_t);
  const uint64_t held = end > buffer.bytes.size() ? 0
                        : buffer.stride           ? (buffer.bytes.size() - end) / buffer.stride + 1
                                                  : reached;
  if (held < reached)
    fail("the attribute '", input.name, "' has values for ", held, buffer.perInstance ? " instances" : " vertices",
         ", but the drawing needs ", reached);
}

void checkGeometry(const Geometry &geometry, const EntryPoint &vertex) {
  const uint64_t vertices = verticesReached(geometry);
  const uint64_t instances = uint64_t{geometry.firstInstance} + geometry.instances;
  if (std::max(vertices, instances) > INT32_MAX) fail("the indices of vertices and instances must be below 2^31");
  std::map<uint32_t, std::pair<const Attribute *, const VertexBuffer *>> given;
  for (const VertexBuffer &buffer : geometry.buffers)
    for (const Attribute &attribute : buffer.attributes) {
      if (attribute.lanes < 1 || attribute.lanes > 4 || (attribute.offset | buffer.stride) % sizeof(uint32_t))
        fail("the attribute at location ", attribute.location, " must be 1 to 4 aligned numbers");
      if (!given.try_emplace(attribute.location, &attribute, &buffer).second)
        fail("two attributes have the location ", attribute.location);
    }
  for (const StageVariable &input : withLocations(vertex.inputs)) {
    if (!given.contains(*input.location)) fail("no vertex buffer holds the attribute '", input.name, "'");
    const auto [attribute, buffer] = given[*input.location];
    checkAttribute(input, *attribute, *buffer, buffer->perInstance ? instances : vertices);
  }
  const auto isPointSize = [](const StageVariable &output) { return output.builtIn == StageBuiltIn::PointSize; };
  if (geometry.topology == Geometry::Topology::PointList && std::ranges::none_of(vertex.outputs, isPointSize))
    fail("to draw points on Vulkan, '", vertex.name, "' must give their size");
}

void checkSurface(const Surface &surface, const Frame &frame, bool holdsDepths) {
  if (holdsDepths != (texelKindOf(surface.format) == TexelKind::Depth))
    fail(holdsDepths ? "the depths" : "a render target", " cannot be ", nameOf(surface.format));
  const uint64_t size = bytesInLevels({surface.format, {frame.width, frame.height, 1}}, 1);
  if (surface.texels.size() != size) fail("a surface of the frame takes ", size, " bytes, not ", surface.texels.size());
}

void checkFrame(const Frame &frame, const EntryPoint &fragment) {
  if (!frame.width || !frame.height) fail("a frame cannot be empty");
  if (frame.depth) checkSurface(*frame.depth, frame, /*holdsDepths=*/true);
  const auto outputs = withLocations(fragment.outputs);
  for (const auto &[location, target] : frame.targets) {
    checkSurface(target, frame, /*holdsDepths=*/false);
    const auto output =
        std::ranges::find_if(outputs, [&](const StageVariable &each) { return each.location == location; });
    if (output == outputs.end()) fail("'", fragment.name, "' has no output for render target ", location);
    if (texelKindOf(target.format) != texelKindOf(output->number))
      fail("'", output->name, "' is ", typeOf(*output), ", and cannot be drawn into ", nameOf(target.format));
  }
}

} // namespace

void checkDrawing(const Drawing &drawing) {
  const StageLaunch &vertex = drawing.vertex, &fragment = drawing.fragment;
  checkStage(vertex, Stage::Vertex);
  checkStage(fragment, Stage::Fragment);
  checkVaryings(*vertex.entry, *fragment.entry);
  checkGeometry(drawing.geometry, *vertex.entry);
  checkFrame(drawing.frame, *fragment.entry);
}

} // namespace unpoint::runtime
