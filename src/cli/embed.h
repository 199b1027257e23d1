#pragma once

#include "unpoint/options.h"

namespace unpoint::cli {

/// A header for C and C++ that defines `NAME_code`, `NAME_code_size` and `NAME_reflection`. NAME is the stem of `path`.
std::string embeddingHeader(const std::string &path, Target target, std::string_view code, std::string_view reflection);

} // namespace unpoint::cli
