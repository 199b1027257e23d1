#include "front/data_types.h"

namespace unpoint::front {
namespace {

using Kind = DataType::Kind;

struct FieldLister {
  bool add(const DataType &type, uint64_t offset) {
    switch (type.kind) {
    case Kind::BitField:
    case Kind::Opaque: return false;
    case Kind::Array: return addElements(type, offset);
    case Kind::Struct:
    case Kind::Union:
      for (const DataType &member : type.parts) {
        if (!add(member, offset + member.offset)) return false;
        if (type.kind == Kind::Union && member.size) break;
      }
      return true;
    default:
      const auto kind = type.kind == Kind::Pointer ? Field::Kind::Unsigned : static_cast<Field::Kind>(type.kind);
      fields.push_back({kind, type.size, static_cast<uint32_t>(offset), type.count});
      return fields.size() <= limit && offset + type.size <= wholeSize;
    }
  }

  bool addElements(const DataType &array, uint64_t offset) {
    const size_t before = fields.size();
    // If the first element has no numbers, none has.
    for (uint64_t index = 0; index < array.count && (index == 0 || fields.size() > before); ++index)
      if (!add(array.parts.front(), offset + index * array.stride)) return false;
    return true;
  }

  size_t limit;
  uint32_t wholeSize;
  std::vector<Field> fields;
};

} // namespace

DataType TypeBudget::spend(uint32_t size, llvm::function_ref<DataType()> describe) {
  constexpr unsigned mostParts = 16384, deepest = 128;
  if (++parts > mostParts || depth == deepest) return {.size = size};
  ++depth;
  DataType type = describe();
  --depth;
  type.size = size;
  return type;
}

DataType numberType(Field::Kind kind, uint32_t size) { return {static_cast<Kind>(kind), size}; }

DataType arrayType(DataType element, uint64_t count, uint32_t stride) {
  if (count > UINT32_MAX / std::max(stride, 1U)) return {.size = UINT32_MAX};
  DataType array{.kind = Kind::Array,
                 .size = static_cast<uint32_t>(count * stride),
                 .count = static_cast<uint32_t>(count),
                 .stride = stride};
  array.parts.push_back(std::move(element));
  return array;
}

void addMember(DataType &record, DataType member, std::string name, uint32_t offset) {
  member.name = std::move(name);
  member.offset = offset;
  record.parts.push_back(std::move(member));
}

std::vector<Field> fieldsOf(const DataType &type, size_t limit) {
  FieldLister lister{limit, type.size};
  return lister.add(type, 0) ? std::move(lister.fields) : std::vector<Field>();
}

} // namespace unpoint::front
