// The one way to say what kind of memory a global variable is.
#pragma once

#include "unpoint/interface.h"

#include <llvm/IR/GlobalVariable.h>

namespace unpoint::ir {

enum class Memory : uint8_t {
  Private,    ///< unmarked and mutable, or an `alloca`
  Constant,   ///< unmarked and constant
  Workgroup,  ///< in the section `.workgroup`
  Buffer,     ///< in the section `.buffer`
  Parameters, ///< in the section `.parameters`
  Statics,    ///< in the section `.statics`: a static that the dispatch shares, which keeps its initializer
};

/// Whose the source says that a static is. lower/statics decides what memory it becomes.
enum class Sharing : uint8_t {
  Unmarked,
  Invocation, ///< in the section `.invocation`
  Dispatch,   ///< in the section `.dispatch`
};
Sharing sharingOf(const llvm::GlobalVariable &variable);
/// Leaves alone a variable that is not private, or that already has a mark.
void setSharing(llvm::GlobalVariable &variable, Sharing sharing);

/// In the Itanium ABI, `_ZGVname` says whether `_Zname` has been initialized. Gives that name; for no guard, nothing.
inline llvm::StringRef guardedBy(const llvm::Value &variable) {
  llvm::StringRef name = variable.getName();
  return name.consume_front("_ZGV") ? name : "";
}

/// `object` is a global variable or an `alloca`.
Memory memoryOf(const llvm::Value &object);

/// Also makes shared memory external, so that LLVM assumes nothing of who else reads or writes it.
void setMemory(llvm::GlobalVariable &variable, Memory memory);

/// Whether other invocations can see it change.
inline bool isShared(Memory memory) {
  return memory == Memory::Workgroup || memory == Memory::Buffer || memory == Memory::Statics;
}

/// Something that the host binds. Until `assign-bindings` has run, this is its only name.
struct Resource {
  enum class Kind : uint8_t { Argument, Parameters, Internal, Sampler };
  Kind kind = Kind::Argument;
  uint32_t index = 0; ///< into the arguments, `Layout::internal` or `Layout::samplers`

  auto operator<=>(const Resource &) const = default;
};
inline constexpr Resource parameterBlock = {Resource::Kind::Parameters};

std::optional<Resource> resourceOf(const llvm::GlobalVariable &variable);
void setResource(llvm::GlobalVariable &variable, Resource resource);
Binding bindingOf(Resource resource, const Layout &layout);

/// The names of the members of a variable of struct type.
std::vector<std::string> memberNamesOf(const llvm::GlobalVariable &variable);
void setMemberNames(llvm::GlobalVariable &variable, const std::vector<std::string> &names);

} // namespace unpoint::ir
