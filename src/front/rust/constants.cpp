#include "front/rust/constants.h"

#include <llvm/Analysis/ConstantFolding.h>

using namespace llvm;

namespace unpoint::front::rust {

Constant *ConstantReader::load(Type *type, uint64_t offset) const {
  return ConstantFoldLoadFromConstPtr(address, type, APInt(64, offset), layout);
}

Constant *ConstantReader::pointer(uint64_t offset) const {
  return address ? load(address->getType(), offset) : nullptr;
}

std::optional<uint64_t> ConstantReader::number(uint64_t offset, unsigned bytes) const {
  if (!address) return std::nullopt;
  const auto *value = dyn_cast_or_null<ConstantInt>(load(Type::getIntNTy(address->getContext(), bytes * 8), offset));
  return value ? std::optional(value->getZExtValue()) : std::nullopt;
}

std::optional<uint32_t> ConstantReader::specified(uint64_t offset) const {
  const auto word = static_cast<uint32_t>(number(offset, 4).value_or(UINT32_MAX));
  return word == UINT32_MAX ? std::nullopt : std::optional(word);
}

std::optional<std::string> ConstantReader::bytes(uint64_t offset, uint64_t count) const {
  std::string content;
  while (content.size() < count) {
    const std::optional<uint64_t> byte = number(offset + content.size(), 1);
    if (!byte) return std::nullopt;
    content += static_cast<char>(*byte);
  }
  return content;
}

std::optional<std::string> ConstantReader::text(uint64_t offset) const {
  const std::optional<uint64_t> length = number(offset + 8, 8);
  return length ? ConstantReader(pointer(offset), layout).bytes(0, *length) : std::nullopt;
}

} // namespace unpoint::front::rust
