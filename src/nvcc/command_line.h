#pragma once

#include "core/diagnostics.h"

#include <span>

namespace unpoint::nvcc {

using Words = std::vector<std::string>;

struct CommandLine {
  enum class Goal : uint8_t { Program, Objects, Archive, DeviceLink, Preprocess, Version, Help };

  Goal goal = Goal::Program;
  Words inputs; ///< with each `-l` in its place among them
  std::string output;
  std::string hostCompiler; ///< of the files that are not CUDA
  bool allAreCuda = false;
  bool isRelocatable = false;
  bool isVerbose = false;
  std::vector<uint32_t> architectures;

  Words sharedFlags; ///< for the host's side and the device's
  Words hostFlags, deviceFlags, linkFlags;
  Words libraryFolders;
  Words kernelOptions; ///< of `unpoint compile`, for when the program runs

  /// The one that the device's side is compiled for: the newest that the runtime's device has.
  uint32_t architecture() const;
};

CommandLine parseCommandLine(std::span<const char *const> words, Diagnostics &diagnostics);

} // namespace unpoint::nvcc
