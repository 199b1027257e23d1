#include "core/diagnostics.h"

#include "core/source_text.h"

namespace unpoint {
namespace {

std::string_view nameOf(Severity severity) {
  return severity == Severity::Error ? "error" : severity == Severity::Warning ? "warning" : "note";
}

} // namespace

std::string quoteSource(const SourcePosition &position, std::string_view source) {
  constexpr size_t longestLine = 1000;
  if (!position.line || !position.column) return {};
  const std::vector<std::string_view> lines = linesOf(source);
  if (position.line > lines.size() || lines[position.line - 1].size() > longestLine) return {};
  const std::string_view line = lines[position.line - 1];
  std::string indent;
  for (const char c : line.substr(0, position.column - 1)) {
    const bool continuesCharacter = (c & 0xC0) == 0x80;
    if (!continuesCharacter) indent += c == '\t' ? '\t' : ' ';
  }
  std::string number = std::to_string(position.line);
  if (number.size() < 5) number.insert(0, 5 - number.size(), ' ');
  return concat(number, " | ", line, '\n', std::string(number.size(), ' '), " | ", indent, "^\n");
}

std::string render(const Diagnostic &diagnostic, const std::string &source) {
  if (!diagnostic.rendered.empty()) return diagnostic.rendered;
  const SourcePosition &at = diagnostic.position;
  std::string place = at.file.empty() ? "unpoint" : at.file;
  if (at.line) place += concat(':', at.line);
  if (at.line && at.column) place += concat(':', at.column);
  return concat(place, ": ", nameOf(diagnostic.severity), ": ", diagnostic.message, '\n', quoteSource(at, source));
}

std::string render(const Diagnostic &diagnostic) {
  const bool quotes = diagnostic.rendered.empty() && diagnostic.position.column;
  return render(diagnostic, quotes ? readSourceText(diagnostic.position.file) : "");
}

} // namespace unpoint
