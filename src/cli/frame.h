// From `--size`, `--clear`, `--format` and `--save` to a frame, and from that to files.
#pragma once

#include "cli/output_files.h"
#include "cli/request.h"

namespace unpoint::cli {

/// A render target, or the depths.
struct SurfaceName {
  std::optional<uint32_t> location; ///< none for the depths

  bool operator==(const SurfaceName &) const = default;
};

/// By the name of the fragment stage's output, or as `color`, `color1` and so on, or `depth`.
std::optional<SurfaceName> surfaceNamed(const EntryPoint &fragment, std::string_view name);

struct FrameRequest {
  Size3 size;
  std::vector<std::pair<SurfaceName, std::string>> saves;
  std::vector<std::pair<SurfaceName, TexelFormat>> formats;
};

/// The depths start as far away as the depth test has it.
Frame clearedFrame(const EntryPoint &fragment, const FrameRequest &wanted, const DrawRequest &request);

std::vector<OutputFile> savedSurfaces(const Frame &frame, const FrameRequest &wanted);

/// The type and the first few numbers of each render target, a line for each.
std::string previewTargets(const Frame &frame, const EntryPoint &fragment);

} // namespace unpoint::cli
