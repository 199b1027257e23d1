// What Rust's types, as the debug information gives them, mean to a host and to a pipeline.
#pragma once

#include "core/stages.h"
#include "front/rust/constants.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/DebugInfoMetadata.h>

namespace unpoint::front::rust {

inline uint32_t sizeOf(const llvm::DIType &type) { return std::min<uint64_t>(type.getSizeInBits() / 8, UINT32_MAX); }
uint32_t alignmentOf(const llvm::DIType &type);
/// The name of the crate that defines it, if any does.
llvm::StringRef crateOf(const llvm::DIScope &item);
/// The `T` of `Name<T>`.
const llvm::DIType &firstParameterOf(const llvm::DIType &generic);

/// An enum with a payload is opaque.
DataType dataTypeOf(const llvm::DIType &type);

/// `entry::Marks` of the guest crate: what the source says of a parameter or a struct's field.
struct Marks {
  static constexpr uint64_t bytes = 40;
  Marks(const ConstantReader &records, uint64_t start);

  std::string name, words;
  std::optional<uint32_t> location, blendSource;
};

/// For each struct that derives `Interface`, by its identifier in the debug information.
using FieldMarks = llvm::StringMap<std::vector<Marks>>;
void collectFieldMarks(llvm::Module &crate, FieldMarks &marks);

/// Takes apart the values that hold a stage's inputs, or its outputs.
class VariableList {
public:
  /// If `isPositional`, the rules are rust-gpu's: only glam has vectors, and each variable takes the next location.
  VariableList(const FieldMarks &fieldMarks, Port port, bool isPositional);

  void add(const llvm::DIType &type, const Marks &marks);
  /// Whether it derives `Interface`, or holds a struct that does.
  bool hasMarks(const llvm::DIType &type) const;

  std::vector<StageVariable> variables;
  std::vector<std::vector<Field>> lanes; ///< where those of each variable lie in its value
  std::string obstacle;

private:
  struct Part;

  void addMarked(Part part, const Marks &marks);
  void addUnmarked(const Part &part);
  void addMembers(const Part &part, const llvm::DICompositeType &type);
  void addVariable(const Part &part);
  bool isVector(const Part &part, const llvm::DICompositeType &type) const;

  const FieldMarks &fieldMarks;
  Port port;
  bool isPositional;
  std::optional<uint32_t> nextLocation;
};

} // namespace unpoint::front::rust
