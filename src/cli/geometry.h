// From `--arg`, `--vertex-buffer`, `--indices` and their kin to what a vertex stage draws.
#pragma once

#include "cli/request.h"

namespace unpoint::cli {

/// The attributes that a name stands for: one, or the columns of a matrix.
std::vector<const StageVariable *> attributesNamed(const EntryPoint &vertex, std::string_view name);

/// Each of `attributes` names some.
Geometry readGeometry(const EntryPoint &vertex, std::span<const Assignment> attributes, const DrawRequest &request);

} // namespace unpoint::cli
