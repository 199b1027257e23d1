#pragma once

#include <llvm/IR/Constants.h>
#include <llvm/IR/DataLayout.h>

namespace unpoint::front::rust {

/// Reads constant memory at an address. Each result is empty if the address or the content is not constant.
class ConstantReader {
public:
  ConstantReader(llvm::Value *address, const llvm::DataLayout &layout)
      : address(llvm::dyn_cast_or_null<llvm::Constant>(address)), layout(layout) {}

  llvm::Constant *pointer(uint64_t offset) const;
  std::optional<uint64_t> number(uint64_t offset, unsigned bytes) const;
  /// A `u32`. It is also empty for `entry::UNSPECIFIED`.
  std::optional<uint32_t> specified(uint64_t offset) const;
  std::optional<std::string> bytes(uint64_t offset, uint64_t count) const;
  /// A `&str`: an address, then a length.
  std::optional<std::string> text(uint64_t offset) const;

private:
  llvm::Constant *load(llvm::Type *type, uint64_t offset) const;

  llvm::Constant *address;
  const llvm::DataLayout &layout;
};

} // namespace unpoint::front::rust
