#include "front/air/refusals.h"

using namespace llvm;

namespace unpoint::front::air {
namespace {

constexpr Refusal rayTracing{"ray tracing is"};
constexpr Refusal tiles{"tile functions are", Stage::Tile};

/// By a piece of the name. The first that matches counts.
constexpr std::pair<StringLiteral, Refusal> refusals[] = {
    {"acceleration_structure", rayTracing},
    {"intersect", rayTracing},
    {"imageblock", tiles},
    {"render_target", tiles},
    {"mesh", {"mesh functions are"}},
    {"patch", {"tessellation is"}},
    {"function_table", {"function tables are"}},
    {"command", {"indirect command buffers are"}},
    {"tensor", {"tensors are"}},
    {"stage_in", {"[[stage_in]] parameters of kernels are"}},
};

} // namespace

std::optional<Refusal> refusalFor(StringRef name) {
  for (const auto &[piece, refusal] : refusals)
    if (name.contains(piece)) return refusal;
  return std::nullopt;
}

} // namespace unpoint::front::air
