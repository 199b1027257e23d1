#pragma once

#include "shader/module.h"

namespace unpoint::back::text {

/// Quotes the user's source in comments.
class SourceLines {
public:
  explicit SourceLines(const shader::Module &module) : module(module) {}

  /// `// file:line: text`. Whatever the file's name and content, it is one comment that ends with its line.
  std::string comment(shader::Location location);

private:
  const shader::Module &module;
  std::map<uint32_t, std::vector<std::string>> linesOfFile;
};

} // namespace unpoint::back::text
