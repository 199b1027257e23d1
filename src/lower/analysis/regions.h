#pragma once

#include "ir/memory.h"
#include "unpoint/interface.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Module.h>

namespace unpoint::lower {

/// One piece of storage, or a function whose address is taken.
struct Region {
  llvm::Value *object; ///< a global variable, an `alloca` or a function
  uint32_t number;
  uint32_t highWord; ///< of a pointer into it: its number, unless persistence.h says otherwise
  ir::Memory memory;
  uint64_t size; ///< in bytes; 0 for a buffer argument, whose size is unknown
  llvm::Align alignment;

  bool isWritable() const { return memory != ir::Memory::Constant && memory != ir::Memory::Parameters; }
};

/// Numbers a module's regions from 1, buffer arguments first. Number 0 is left for null.
class Regions {
public:
  explicit Regions(llvm::Module &module);

  const Region &operator[](uint32_t number) const { return regions[number - 1]; }
  const Region *of(const llvm::Value &object) const;
  llvm::ArrayRef<Region> all() const { return regions; }
  llvm::ArrayRef<Region> buffers() const { return all().take_front(bufferCount); }

  /// The bits of a scalar constant, in which an address is `(region << 32) + offset`.
  llvm::APInt bitsOf(const llvm::Constant &constant) const;
  /// The bytes of a variable's initializer, or none if it starts undefined.
  std::vector<uint8_t> initialBytes(const Region &region) const;

private:
  void add(llvm::Value &object, uint64_t size, llvm::Align alignment);
  void write(const llvm::Constant &constant, uint8_t *bytes) const;

  const llvm::DataLayout &layout;
  std::vector<Region> regions;
  llvm::DenseMap<const llvm::Value *, uint32_t> numbers;
  size_t bufferCount = 0;
};

/// The index of the argument whose buffer it is. A shadow is none, since no program can name it.
std::optional<uint32_t> argumentOf(const Region &region, const Signature &signature);

/// The distance in bytes of a part from the start of a struct, array or vector.
uint64_t offsetOfPart(llvm::Type *aggregate, unsigned index, const llvm::DataLayout &layout);

} // namespace unpoint::lower
