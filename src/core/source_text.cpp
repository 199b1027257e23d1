#include "core/source_text.h"

#include "core/limits.h"

#include <filesystem>
#include <fstream>
#include <sstream>

namespace unpoint {

std::string readSourceText(const std::string &path) {
  std::error_code error;
  // This fails for a pipe or a device, whose text is gone or has no end.
  if (std::filesystem::file_size(path, error) > limit::sourceText.most || error) return {};
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return std::move(text).str();
}

std::vector<std::string_view> linesOf(std::string_view text) {
  if (constexpr std::string_view mark = "\xEF\xBB\xBF"; text.starts_with(mark)) text.remove_prefix(mark.size());

  std::vector<std::string_view> lines;
  while (!text.empty()) {
    text.remove_prefix(lines.emplace_back(text.substr(0, text.find_first_of("\r\n"))).size());
    for (const char ending : {'\r', '\n'})
      if (text.starts_with(ending)) text.remove_prefix(1);
  }
  return lines;
}

} // namespace unpoint
