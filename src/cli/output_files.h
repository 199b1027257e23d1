#pragma once

#include <span>
#include <string>

namespace unpoint::cli {

struct OutputFile {
  std::string path; ///< `-` is standard output
  std::string content;
};

/// Writes every file in full beside its destination before it replaces any, so a failure leaves them all as they were.
/// Symbolic links are followed. Devices and pipes are written in place. Refuses to overwrite one of `inputs`.
void writeOutputs(std::span<const OutputFile> outputs, std::span<const std::string> inputs = {});

/// Whether the path is `-`, or another name of the same stream.
bool isStandardOutput(const std::string &path);

void printOut(std::string text);

} // namespace unpoint::cli
