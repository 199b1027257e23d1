#pragma once

#include "core/diagnostics.h"
#include "shader/module.h"

namespace unpoint::shader {

/// Reads the text that `print` writes. The result is sound; otherwise the first fault is reported at its line.
std::optional<Module> parse(std::string_view text, const std::string &path, Diagnostics &diagnostics);

} // namespace unpoint::shader
