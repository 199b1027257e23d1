#include "checks/comparison.h"

#include "core/text.h"
#include "formats/numbers.h"

#include <cmath>

namespace unpoint::checks {
namespace {

using Kind = DataType::Kind;

/// The bits of one element that are compared together.
struct Part {
  Field field;
  std::string path; ///< as it follows the element's subscript
  uint32_t firstBit = 0;
  uint32_t bits = 0; ///< of a bit-field, whose bytes hold others too
  bool isUntyped = false;
};

/// The size of the floats that it consists of, or 0.
uint32_t floatSizeIn(const DataType &type) {
  if (type.kind == Kind::Float) return type.size;
  const uint32_t size = type.parts.empty() ? 0 : floatSizeIn(type.parts.front());
  return std::all_of(type.parts.begin() + (size ? 1 : 0), type.parts.end(),
                     [&](const DataType &part) { return size && floatSizeIn(part) == size; })
             ? size
             : 0;
}

bool endsInFlexibleArray(const DataType &type) {
  return type.kind == Kind::Struct && !type.parts.empty() && type.parts.back().kind == Kind::Opaque &&
         !type.parts.back().size;
}

/// What is opaque is bytes, and so is a union, unless all its members are floats.
void addParts(const DataType &type, uint32_t offset, const std::string &path, std::vector<Part> &parts) {
  const auto addMember = [&](const DataType &member) {
    addParts(member, offset + member.offset, member.name.empty() ? path : concat(path, '.', member.name), parts);
  };
  switch (type.kind) {
  case Kind::Array:
    for (uint32_t index = 0; index < type.count; ++index)
      addParts(type.parts.front(), offset + index * type.stride, concat(path, '[', index, ']'), parts);
    return;
  case Kind::Struct:
    for (const DataType &member : type.parts) addMember(member);
    return;
  case Kind::Union:
    if (!floatSizeIn(type)) break;
    return addMember(*std::ranges::max_element(type.parts, {}, &DataType::size));
  case Kind::BitField:
    if (type.size > sizeof(uint64_t)) break;
    return parts.push_back({{Field::Kind::Unsigned, type.size, offset}, path, type.firstBit, type.count});
  case Kind::Opaque: break;
  default:
    if (type.size > sizeof(uint64_t)) break;
    return parts.push_back(
        {{type.kind == Kind::Pointer ? Field::Kind::Unsigned : static_cast<Field::Kind>(type.kind), type.size, offset},
         path});
  }
  for (uint32_t byte = 0; byte < type.size; ++byte)
    parts.push_back({{Field::Kind::Unsigned, 1, offset + byte}, concat(path, " (byte ", byte, ')'), 0, 0, true});
}

class BufferComparison {
public:
  BufferComparison(const Argument &argument, const std::optional<formats::ArrayType> &given, const Bytes &onDevice,
                   const Bytes &onCpu)
      : name(argument.name), onDevice(onDevice), onCpu(onCpu) {
    constexpr uint32_t largestElement = 1 << 20;
    const DataType &type = argument.data().type;
    // A buffer of bytes may be cast to anything, and its file then says more.
    if (type.size > 1 && type.size <= largestElement && type.kind != Kind::Opaque && !endsInFlexibleArray(type)) {
      addParts(type, 0, "", parts);
      stride = type.size;
    } else {
      parts = {{given && given->record.empty() ? given->number : Field{Field::Kind::Unsigned, 1}}};
      stride = parts.front().field.size;
      parts.front().isUntyped = stride == 1 && type.size != 1;
    }
  }

  void run(double tolerance) {
    size_t firstStart = SIZE_MAX;
    for (const Part &part : parts) {
      const bool isFloat = part.field.kind == Field::Kind::Float;
      const double typical = isFloat ? medianSize(part) : 0;
      // A half is too coarse for the tolerance that suits a float.
      const double allowed = part.field.size == 2 && tolerance > 0 ? std::max(tolerance, 0x1p-8) : tolerance;
      for (size_t start = 0; holds(start, part); start += stride, ++count) {
        if (bitsOf(part, onDevice, start) == bitsOf(part, onCpu, start)) continue;
        if (isFloat && areClose(floatOf(part, onDevice, start), floatOf(part, onCpu, start), typical, allowed)) {
          ++close;
          continue;
        }
        ++differing;
        if (start >= firstStart) continue;
        firstStart = start;
        first = concat(name, '[', start / stride, ']', part.path, " is ", spell(part, onDevice, start),
                       " on the device, but ", spell(part, onCpu, start), " on the CPU",
                       part.isUntyped ? " (its type is not known, so it may be unused, or part of a float)" : "");
      }
    }
  }

  size_t count = 0;
  size_t close = 0; ///< floats that agree, and are not equal
  size_t differing = 0;
  std::string first;

private:
  bool holds(size_t start, const Part &part) const {
    return start + part.field.offset + part.field.size <= onCpu.size();
  }

  static uint64_t bitsOf(const Part &part, const Bytes &bytes, size_t start) {
    uint64_t bits = 0;
    std::memcpy(&bits, &bytes[start + part.field.offset], std::min<size_t>(part.field.size, sizeof bits));
    return part.bits ? bits >> part.firstBit & (UINT64_MAX >> (64 - part.bits)) : bits;
  }

  static double floatOf(const Part &part, const Bytes &bytes, size_t start) {
    return formats::readFloat(part.field, std::span(bytes).subspan(start));
  }

  static std::string spell(const Part &part, const Bytes &bytes, size_t start) {
    return part.bits ? concat(bitsOf(part, bytes, start))
                     : formats::formatNumber(part.field, std::span(bytes).subspan(start));
  }

  static bool areClose(double got, double wanted, double typical, double tolerance) {
    if (!std::isfinite(wanted)) return std::isnan(wanted) && std::isnan(got);
    return std::abs(got - wanted) <= tolerance * std::max(std::abs(wanted), typical);
  }

  double medianSize(const Part &part) const {
    std::vector<double> sizes;
    for (size_t start = 0; holds(start, part); start += stride)
      if (const double value = floatOf(part, onCpu, start); std::isfinite(value)) sizes.push_back(std::abs(value));
    if (sizes.empty()) return 0;
    // Each counts once, or a huge number that stands for "none" could excuse any error.
    std::ranges::sort(sizes);
    sizes.erase(std::ranges::unique(sizes).begin(), sizes.end());
    return sizes[(sizes.size() - 1) / 2];
  }

  const std::string &name;
  const Bytes &onDevice;
  const Bytes &onCpu;
  std::vector<Part> parts;
  size_t stride = 1;
};

} // namespace

Report compareBuffers(const EntryPoint &entry, std::span<const Bytes> onDevice, std::span<const Bytes> onCpu,
                      std::span<const std::optional<formats::ArrayType>> types, double tolerance) {
  size_t count = 0, close = 0, differing = 0;
  std::string first;
  for (size_t index = 0; index < entry.arguments.size(); ++index) {
    // Those that the shader only reads too, in case it has lost a store.
    if (entry.arguments[index].kind() != Argument::Kind::Buffer) continue;
    BufferComparison buffer(entry.arguments[index], types[index], onDevice[index], onCpu[index]);
    buffer.run(tolerance);
    count += buffer.count;
    close += buffer.close;
    differing += buffer.differing;
    if (first.empty()) first = buffer.first;
  }
  if (differing)
    return {.fault = concat(first, "; ", differing, " of ", count, " numbers ", differing == 1 ? "differs" : "differ")};
  return {concat("The CPU agrees on all ", count, " numbers",
                 close ? concat(", on ", close, " of them within the tolerance") : "", ".\n")};
}

} // namespace unpoint::checks
