#include "formats/array.h"

#include "core/text.h"
#include "formats/numbers.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace unpoint::formats {

std::optional<Field> numberOf(const Data &element) {
  if (element.fields.empty()) return std::nullopt;
  const Field number{element.fields[0].kind, element.fields[0].size};
  const auto same = [&](const Field &field) {
    return field.kind == number.kind && field.size == number.size && field.offset % number.size == 0;
  };
  if (number.size > sizeof(uint64_t) || element.size() % number.size || !llvm::all_of(element.fields, same))
    return std::nullopt;
  return number;
}

ArrayType inferType(const Data &element, size_t byteCount, const Size3 &threads) {
  ArrayType type;
  if (const auto number = numberOf(element); number && byteCount % number->size == 0) type.number = *number;
  const uint64_t count = byteCount / type.number.size;
  const uint64_t threadCount = llvm::SaturatingMultiply<uint64_t>(uint64_t{threads[0]} * threads[1], threads[2]);
  uint64_t inner = 1;
  if (threadCount > threads[0] && count > 0 && count % threadCount == 0) {
    type.shape.assign(threads.rbegin() + (threads[2] == 1 ? 1 : 0), threads.rend());
    inner = count / threadCount;
  } else {
    if (element.size() && byteCount % element.size() == 0) inner = element.size() / type.number.size;
    type.shape = {count / inner};
  }
  if (inner > 1) type.shape.push_back(inner);
  return type;
}

std::string preview(const ArrayType &type, std::span<const uint8_t> bytes) {
  constexpr size_t shown = 8;
  std::string text = type.record.empty() ? typeName(type.number) : "record";
  for (const uint64_t extent : type.shape) text += concat('[', extent, ']');
  text += type.record.empty() ? " =" : " = bytes";
  const size_t count = bytes.size() / type.number.size;
  for (size_t index = 0; index < std::min(count, shown); ++index)
    text += concat(index ? ", " : " ", formatNumber(type.number, bytes.subspan(index * type.number.size)));
  return count > shown ? text + ", ..." : text;
}

} // namespace unpoint::formats
