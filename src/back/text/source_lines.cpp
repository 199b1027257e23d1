#include "back/text/source_lines.h"

#include "core/text.h"

#include <filesystem>
#include <fstream>

namespace unpoint::back::text {
namespace {

std::vector<std::string> readLines(const std::string &path) {
  std::vector<std::string> lines;
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return lines;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) lines.push_back(line);
  return lines;
}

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
  if (isNew) file->second = readLines(path);
  const std::string place = concat(std::filesystem::path(path).filename().string(), ':', location.line);
  return asComment(location.line <= file->second.size() ? concat(place, ": ", file->second[location.line - 1]) : place);
}

} // namespace unpoint::back::text
