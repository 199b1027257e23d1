#pragma once

#include "unpoint/interface.h"

namespace unpoint::device {

/// An entry point in SPIR-V, and what a host must know of it that only the code says.
struct Shader {
  Shader(std::string_view spirv, std::string symbol, Stage stage);

  /// Of its workgroup variables, without the padding that a driver may add.
  uint64_t workgroupBytes() const;
  std::vector<uint32_t> capabilities() const;
  /// Whether it asks the device for the length of a buffer.
  bool asksForLengths() const;

  std::vector<uint32_t> code;
  std::string symbol;
  Stage stage;
};

} // namespace unpoint::device
