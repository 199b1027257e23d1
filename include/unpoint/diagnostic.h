#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace unpoint {

/// A place in the user's source. Lines and columns count from 1; 0 means unknown.
struct SourcePosition {
  std::string file;
  uint32_t line = 0;
  uint32_t column = 0;

  auto operator<=>(const SourcePosition &) const = default;
};

enum class Severity : uint8_t { Note, Warning, Error };

/// One message. Notes follow the error or warning that they explain.
struct Diagnostic {
  Severity severity = Severity::Error;
  SourcePosition position;
  std::string message;
  /// The whole text, when another compiler has already laid it out.
  std::string rendered;
};

/// `file:line:column: error: message`, then the source line and a caret if the file can be read.
std::string render(const Diagnostic &diagnostic);
/// Likewise, for a file that is in memory.
std::string render(const Diagnostic &diagnostic, const std::string &source);

/// The outcome of a request. The values are the command's exit statuses.
enum class Status : uint8_t { Done = 0, Refused = 1, WrongUsage = 2, InternalError = 70 };

} // namespace unpoint
