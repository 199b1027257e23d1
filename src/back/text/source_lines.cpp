#include "back/text/source_lines.h"

#include "core/source_text.h"
#include "core/text.h"

#include <filesystem>

namespace unpoint::back::text {
namespace {

/// Keeps visible ASCII, with single spaces. WGSL ends a comment at several other characters, and the C-like
/// languages carry one on to the next line after a backslash, or the trigraph for it.
std::string asComment(std::string_view text) {
  constexpr size_t longest = 160;
  std::string line = "// ";
  for (const char c : text) {
    if (line.size() == longest) break;
    if (c > ' ' && c <= '~')
      line += c;
    else if (line.back() != ' ')
      line += ' ';
  }
  while (line.ends_with(' ') || line.ends_with('\\') || line.ends_with("?\?/")) line.pop_back();
  return line;
}

} // namespace

std::string SourceLines::comment(shader::Location location) {
  const std::string &path = module.files.at(location.file);
  const auto [file, isNew] = linesOfFile.try_emplace(location.file);
  if (isNew) {
    const std::string text = readSourceText(path);
    for (const std::string_view line : linesOf(text)) file->second.emplace_back(line);
  }
  const std::string place = concat(std::filesystem::path(path).filename().string(), ':', location.line);
  return asComment(location.line <= file->second.size() ? concat(place, ": ", file->second[location.line - 1]) : place);
}

} // namespace unpoint::back::text
