#pragma once

#include <string>
#include <vector>

namespace unpoint {

/// The text of a file to quote from. It is empty unless that is a regular file that can be read.
std::string readSourceText(const std::string &path);

/// The lines as Clang counts them, without their endings or a byte order mark.
std::vector<std::string_view> linesOf(std::string_view text);

} // namespace unpoint
