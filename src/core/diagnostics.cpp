#include "core/diagnostics.h"

#include <filesystem>
#include <fstream>
#include <sstream>

namespace unpoint {
namespace {

std::string_view nameOf(Severity severity) {
  return severity == Severity::Error ? "error" : severity == Severity::Warning ? "warning" : "note";
}

std::string quoteSource(const SourcePosition &position, std::istream &file) {
  if (!position.line || !position.column) return {};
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

std::string layOut(const Diagnostic &diagnostic, std::istream &source) {
  if (!diagnostic.rendered.empty()) return diagnostic.rendered;
  const SourcePosition &at = diagnostic.position;
  std::string place = at.file.empty() ? "unpoint" : at.file;
  if (at.line) place += concat(':', at.line);
  if (at.line && at.column) place += concat(':', at.column);
  return concat(place, ": ", nameOf(diagnostic.severity), ": ", diagnostic.message, '\n', quoteSource(at, source));
}

} // namespace

std::string render(const Diagnostic &diagnostic) {
  std::ifstream file;
  if (std::error_code ignored; std::filesystem::is_regular_file(diagnostic.position.file, ignored))
    file.open(diagnostic.position.file);
  return layOut(diagnostic, file);
}

std::string render(const Diagnostic &diagnostic, const std::string &source) {
  std::istringstream text(source);
  return layOut(diagnostic, text);
}

} // namespace unpoint
