// What AIR's metadata says of entry points and their parameters. The verifier does not check it, so nothing here
// relies on its shape: what is missing or malformed reads as absent.
#pragma once

#include "unpoint/interface.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

namespace unpoint::front::air {

/// The address spaces that matter here. Others hold a thread's own data, or belong to graphics.
namespace space {
inline constexpr unsigned device = 1, constant = 2, threadgroup = 3;
}

/// A list of operands in which a string such as `air.arg_name` says what the next ones mean.
class Node {
public:
  Node(const llvm::MDNode *node = nullptr) : operands(node ? node->operands() : llvm::ArrayRef<llvm::MDOperand>()) {}

  explicit operator bool() const { return !operands.empty(); }
  size_t size() const { return operands.size(); }
  const void *identity() const { return operands.data(); }

  Node from(size_t index) const;
  bool has(llvm::StringRef key) const;
  /// What follows the key `air.<key>`.
  Node after(llvm::StringRef key) const;

  llvm::StringRef text(size_t index = 0) const;
  std::optional<uint32_t> number(size_t index = 0) const;
  Node child(size_t index = 0) const { return llvm::dyn_cast_or_null<llvm::MDNode>(at(index)); }
  template <class Kind> Kind *constant(size_t index = 0) const {
    return llvm::mdconst::dyn_extract_or_null<Kind>(at(index));
  }

private:
  llvm::Metadata *at(size_t index) const { return index < size() ? operands[index].get() : nullptr; }

  llvm::ArrayRef<llvm::MDOperand> operands;
};

/// A parameter of an entry point, a member of its result, or a resource in an argument buffer.
struct Parameter {
  explicit Parameter(Node node);

  Node node;
  llvm::StringRef kind; ///< without `air.`
  llvm::StringRef name;
  llvm::StringRef type;
  Node condition; ///< starts with the variable that says whether it exists

  bool isBuffer() const { return kind == "buffer" || kind == "indirect_buffer"; }
};

/// A member of a struct.
struct Member {
  uint32_t offset = 0;
  uint32_t size = 0;  ///< of one element
  uint32_t count = 0; ///< 0 unless it is an array
  llvm::StringRef type;
  llvm::StringRef name;
  Node members;  ///< if it is a struct
  Node resource; ///< in an argument buffer: what `Parameter` takes
};

/// Takes the node after `air.struct_type_info`.
std::vector<Member> membersOf(Node layout);

struct Entry {
  llvm::Function *function = nullptr;
  Stage stage = Stage::Compute;
  Node outputs; ///< one for each member of the result, or for the whole if it is no struct
  Node parameters;
  uint32_t maxInvocations = 0;
  bool testsDepthEarly = false;
  bool takesPatches = false; ///< it is a vertex function that comes after tessellation
};

std::vector<Entry> entriesOf(const llvm::Module &module);

} // namespace unpoint::front::air
