#include "core/diagnostics.h"

#include <filesystem>
#include <fstream>

namespace unpoint {
namespace {

std::string_view nameOf(Severity severity) {
  return severity == Severity::Error ? "error" : severity == Severity::Warning ? "warning" : "note";
}

std::string quoteSource(const SourcePosition &position) {
  std::error_code ignored;
  if (!position.line || !position.column || !std::filesystem::is_regular_file(position.file, ignored)) return {};
  std::ifstream file(position.file);
  std::string line;
  for (uint32_t n = 0; n < position.line; ++n)
    if (!std::getline(file, line)) return {};
  if (line.ends_with('\r')) line.pop_back();
  std::string indent;
  for (const char c : std::string_view(line).substr(0, position.column - 1)) {
    const bool continuesCharacter = (c & 0xC0) == 0x80;
    if (!continuesCharacter) indent += c == '\t' ? '\t' : ' ';
  }
  std::string number = std::to_string(position.line);
  if (number.size() < 5) number.insert(0, 5 - number.size(), ' ');
  return concat(number, " | ", line, '\n', std::string(number.size(), ' '), " | ", indent, "^\n");
}

} // namespace

std::string render(const Diagnostic &diagnostic) {
  if (!diagnostic.rendered.empty()) return diagnostic.rendered;
  const SourcePosition &at = diagnostic.position;
  std::string place = at.file.empty() ? "unpoint" : at.file;
  if (at.line) place += concat(':', at.line);
  if (at.line && at.column) place += concat(':', at.column);
  return concat(place, ": ", nameOf(diagnostic.severity), ": ", diagnostic.message, '\n', quoteSource(at));
}

} // namespace unpoint
