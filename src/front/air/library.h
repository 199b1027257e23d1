// A file of Metal functions: a `.metallib`, or one module of AIR as bitcode or text.
#pragma once

#include "front/air/modules.h"

namespace unpoint::front::air {

/// Whether the file is one of these, by its content, or should be, by its extension.
bool isMetalFile(llvm::MemoryBufferRef file);

/// Reads a function only when it is asked for. Several threads may use one library, each with its own request, if the
/// function constants in their options agree.
class Library {
public:
  /// The file must outlive it. After an error it has no functions.
  Library(llvm::MemoryBufferRef file, Diagnostics &diagnostics);

  std::span<const StoredFunction> functions() const { return stored; }

  /// The indices of those that `--entry` names, or of all, in the file's order.
  std::vector<size_t> choose(const Options &options, Diagnostics &diagnostics) const;

  /// One module with these functions, and a candidate for each. If any is a vertex or fragment function, all the
  /// others are candidates too, without code: the stages then agree on a varying, whichever are chosen.
  Unit read(std::span<const size_t> indices, const Request &request) const;

  /// The same, as `load` gives it. The options must name no entry point.
  Program load(size_t index, const Request &request) const;

  /// For `inspect`. Unless the options name the functions, it reads little more than their metadata.
  std::vector<Signature> describe(std::span<const size_t> indices, const Options &options,
                                  Diagnostics &diagnostics) const;

private:
  const std::vector<Signature> &allStages(const Options &options) const;
  void addOtherStages(std::vector<Candidate> &candidates, const Options &options) const;
  void locateVaryings(std::span<Signature> entries, const Options &options, Diagnostics &diagnostics) const;

  llvm::MemoryBufferRef file;
  ModuleReader modules;
  std::vector<StoredFunction> stored;
  mutable std::once_flag hasStages;
  mutable std::vector<Signature> stages;
};

/// The functions that the options choose, as one input among others.
Unit readMetalFile(llvm::MemoryBufferRef file, const Request &request);

} // namespace unpoint::front::air
