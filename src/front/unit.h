// What each front end hands to `load`.
#pragma once

#include "front/front.h"

namespace unpoint::front {

/// An external function, which the options may choose as an entry point.
struct Candidate {
  /// Front ends may leave out the arguments of one that `isChosen` rejects.
  Kernel kernel;
  std::string qualifiedName; ///< with its namespaces, if it has any
  bool marked = false;       ///< the source calls it a kernel
  bool returnsValue = false;
  std::optional<Data> result;         ///< of one that is chosen, and returns something other than an address
  std::vector<std::string> spellings; ///< by which `--entry` has asked for this instance of a template
  std::string obstacle;               ///< any other reason why it cannot be an entry point
  std::optional<Size3> workgroupSize;
};

/// One input.
struct Unit {
  /// Rust has constants and flags that only a specialization settles.
  enum class Dialect : uint8_t { Plain, Rust, RustGpu };

  std::string path;
  std::unique_ptr<llvm::Module> module; ///< null after an error
  std::vector<Candidate> candidates;    ///< in source order
  Dialect dialect = Dialect::Plain;
  /// Why it cannot make an instance that `--entry` names. That is an error only if no other input has it.
  std::vector<Diagnostic> failedInstantiation;
  std::vector<std::string> dependencies;
  std::vector<std::string> absentFiles; ///< where a header was looked for in vain
};

/// What all front ends are given.
struct Request {
  const SourceOptions &options;
  llvm::LLVMContext &context;
  Diagnostics &diagnostics;
};

inline constexpr llvm::StringLiteral guestTriple = "nvptx64";

} // namespace unpoint::front
