#include "cli/geometry.h"

#include "cli/failure.h"
#include "cli/kernel_arguments.h"
#include "formats/npy_record.h"
#include "formats/numbers.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

#include <cstring>
#include <set>

namespace unpoint::cli {
namespace {

using llvm::StringRef;
using Attributes = std::vector<const StageVariable *>;

constexpr uint32_t laneBytes = 4;

Attributes attributesOf(const EntryPoint &vertex) {
  Attributes attributes;
  for (const StageVariable &input : vertex.inputs)
    if (input.builtIn == StageBuiltIn::None) attributes.push_back(&input);
  return attributes;
}

std::string namesOf(const Attributes &attributes) {
  return llvm::join(llvm::map_range(attributes, [](const StageVariable *input) { return input->name; }), ", ");
}

bool isListOfNumbers(StringRef text) {
  double first = 0;
  return !text.split(',').first.getAsDouble(first) && !llvm::sys::fs::exists(text);
}

/// Reads any number of elements, each of which holds 32-bit numbers of these kinds.
formats::Array readElements(const std::string &name, std::span<const Field::Kind> kinds, const std::string &text) {
  // Without fields, a buffer takes an array of any type.
  if (!isListOfNumbers(text)) return readArgument({.name = name}, text);
  const size_t count = llvm::count(text, ',') + 1;
  if (count % kinds.size()) wrongUsage("'", name, "' takes a multiple of ", kinds.size(), " numbers, but has ", count);
  Data list;
  for (; list.fields.size() < count; list.type.size += laneBytes)
    list.fields.push_back({kinds[list.fields.size() % kinds.size()], laneBytes, list.size()});
  return readArgument({.name = name, .form = ValueArgument{std::move(list)}}, text);
}

bool holdsNumbers(const formats::ArrayType &type) { return !type.shape.empty() && type.record.empty(); }

void checkNumbers(const Field &given, std::span<const Field::Kind> kinds, const std::string &name, StringRef path) {
  for (const Field::Kind kind : kinds)
    if (given.size != laneBytes || (given.kind == Field::Kind::Float) != (kind == Field::Kind::Float))
      refuse("'", path, "' holds ", formats::typeName(given), ", but '", name, "' takes ",
             formats::typeName({kind, laneBytes}), "; convert it, or pass a raw file to reinterpret its bytes");
}

/// A record must hold the attributes' numbers and no more. A member that is named as an attribute must be that one.
void checkRecord(const std::string &record, const Attributes &attributes, std::span<const Field::Kind> kinds,
                 StringRef path) {
  const std::vector<formats::RecordLane> lanes = formats::lanesOfRecord(record, kinds.size() + 1);
  if (lanes.size() != kinds.size() || !llvm::all_of(lanes, [](const auto &lane) { return lane.number.has_value(); }))
    refuse("the records of '", path, "' must have just ", kinds.size(), " numbers to hold (", namesOf(attributes), ")");
  size_t at = 0;
  for (const StageVariable *input : attributes)
    for (const size_t end = at + input->lanes; at < end; ++at) {
      const auto isMember = [&](const StageVariable *other) {
        return llvm::any_of(llvm::split(other->name, '.'),
                            [&](StringRef step) { return step.split('[').first == lanes[at].member; });
      };
      if (!isMember(input) && llvm::any_of(attributes, isMember))
        refuse("'", path, "' has '", lanes[at].member, "' where '", input->name, "' belongs; the order is (",
               namesOf(attributes), ")");
      checkNumbers(*lanes[at].number, kinds.subspan(at, 1), input->name, path);
    }
}

/// The numbers for one vertex: `wanted` if the last axes hold that many, as a matrix's do, or else the last axis.
uint64_t rowLength(std::span<const uint64_t> shape, size_t wanted) {
  uint64_t length = 1;
  for (const uint64_t extent : llvm::reverse(shape.subspan(1)))
    if ((length *= extent) == wanted) return wanted;
  return shape.size() == 1 ? wanted : shape.back();
}

/// The attributes lie back to back in each element, as in a struct.
VertexBuffer readBuffer(const std::string &name, const Attributes &attributes, const std::string &text) {
  constexpr std::array kindOf = {Field::Kind::Float, Field::Kind::Signed, Field::Kind::Unsigned};
  VertexBuffer buffer;
  std::vector<Field::Kind> kinds;
  for (const StageVariable *input : attributes) {
    buffer.attributes.push_back({*input->location, buffer.stride, input->number, input->lanes});
    buffer.stride += input->lanes * laneBytes;
    kinds.insert(kinds.end(), input->lanes, kindOf.at(static_cast<size_t>(input->number)));
  }
  formats::Array array = readElements(name, kinds, text);
  if (holdsNumbers(array.type)) checkNumbers(array.type.number, kinds, name, text);
  if (!array.type.record.empty()) checkRecord(array.type.record, attributes, kinds, text);
  const uint64_t row = holdsNumbers(array.type) ? rowLength(array.type.shape, kinds.size()) : kinds.size();
  if (row != kinds.size()) {
    if (attributes.size() > 1 || row < 1 || row > 4)
      refuse("'", text, "' has rows of ", row, " numbers, but '", name, "' takes ", kinds.size());
    buffer.attributes.front().lanes = row;
    buffer.stride = row * laneBytes;
  }
  if (array.bytes.empty() || array.bytes.size() % buffer.stride)
    refuse("'", text, "' has ", array.bytes.size(), " bytes, but must have some multiple of ", buffer.stride,
           " to hold (", namesOf(attributes), ")");
  buffer.bytes = std::move(array.bytes);
  return buffer;
}

std::vector<uint32_t> readIndices(const std::string &text) {
  const formats::Array array = readElements("--indices", std::array{Field::Kind::Unsigned}, text);
  const Field number = holdsNumbers(array.type) ? array.type.number : Field{Field::Kind::Unsigned, laneBytes};
  if (number.kind == Field::Kind::Float || array.bytes.empty() || array.bytes.size() % number.size)
    refuse("'", text, "' holds no indices: expected a .npy file of integers, or a raw file of 32-bit ones");
  std::vector<uint32_t> indices;
  for (size_t at = 0; at < array.bytes.size(); at += number.size) {
    uint64_t index = 0;
    std::memcpy(&index, &array.bytes[at], number.size);
    if (index > INT32_MAX || (number.kind == Field::Kind::Signed && index >> (number.size * 8 - 1)))
      refuse("'", text, "' holds an index that is negative or too large");
    indices.push_back(index);
  }
  return indices;
}

std::set<const StageVariable *> instancedAttributes(const EntryPoint &vertex, const DrawRequest &request) {
  std::set<const StageVariable *> instanced;
  for (const std::string &name : request.perInstance) {
    const Attributes named = attributesNamed(vertex, name);
    if (named.empty())
      wrongUsage("--per-instance: '", vertex.name, "' has no attribute '", name, "'; it has (",
                 namesOf(attributesOf(vertex)), ")");
    instanced.insert(named.begin(), named.end());
  }
  return instanced;
}

std::vector<VertexBuffer> readBuffers(const EntryPoint &vertex, std::span<const Assignment> given,
                                      const DrawRequest &request) {
  const std::set<const StageVariable *> instanced = instancedAttributes(vertex, request);
  Attributes rest = attributesOf(vertex);
  std::vector<VertexBuffer> buffers;
  for (const auto &[name, text] : given) {
    const Attributes named = attributesNamed(vertex, name);
    for (const StageVariable *input : named)
      if (!std::erase(rest, input)) wrongUsage("--arg gives '", input->name, "' two values");
    buffers.push_back(readBuffer(name, named, text));
    buffers.back().perInstance = instanced.contains(named.front());
  }
  for (const StageVariable *input : rest)
    if (request.vertexBuffer.empty() || instanced.contains(input))
      wrongUsage("no values for the attribute '", input->name, "'; add --arg ", input->name, "=DATA",
                 instanced.contains(input) ? "" : ", or --vertex-buffer DATA");
  if (request.vertexBuffer.empty()) return buffers;
  if (rest.empty()) wrongUsage("--vertex-buffer: '", vertex.name, "' has no attribute left for it");
  buffers.push_back(readBuffer("--vertex-buffer", rest, request.vertexBuffer));
  return buffers;
}

/// From `first` on, in the longest buffer of that rate, so that a shorter one is reported and not overlooked.
std::optional<uint32_t> elementsIn(std::span<const VertexBuffer> buffers, bool perInstance, uint32_t first) {
  std::optional<size_t> most;
  for (const VertexBuffer &buffer : buffers)
    if (buffer.perInstance == perInstance) most = std::max(most.value_or(0), buffer.bytes.size() / buffer.stride);
  if (!most) return std::nullopt;
  return *most > first ? *most - first : 1;
}

} // namespace

Attributes attributesNamed(const EntryPoint &vertex, std::string_view name) {
  Attributes named = attributesOf(vertex);
  std::erase_if(named, [&](const StageVariable *input) {
    StringRef rest = input->name;
    return !rest.consume_front(name) || !(rest.empty() || rest.starts_with("[") || rest.starts_with("."));
  });
  return named;
}

Geometry readGeometry(const EntryPoint &vertex, std::span<const Assignment> attributes, const DrawRequest &request) {
  Geometry geometry{.topology = request.topology,
                    .buffers = readBuffers(vertex, attributes, request),
                    .firstVertex = request.firstVertex,
                    .firstInstance = request.firstInstance};
  std::optional<uint32_t> vertices = elementsIn(geometry.buffers, /*perInstance=*/false, request.firstVertex);
  if (!request.indices.empty()) {
    geometry.indices = readIndices(request.indices);
    vertices = geometry.indices.size();
  }
  if (request.vertices) vertices = request.vertices;
  if (!vertices) wrongUsage("no attribute of '", vertex.name, "' tells how many vertices to draw; add --vertices N");
  geometry.vertices = *vertices;
  geometry.instances =
      request.instances.value_or(elementsIn(geometry.buffers, /*perInstance=*/true, request.firstInstance).value_or(1));
  return geometry;
}

} // namespace unpoint::cli
