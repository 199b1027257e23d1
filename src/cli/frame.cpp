#include "cli/frame.h"

#include "cli/failure.h"
#include "cli/kernel_arguments.h"
#include "formats/texels.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <bit>

namespace unpoint::cli {
namespace {

using Number = TexelFormat::Number;

auto targetsOf(const EntryPoint &fragment) { return llvm::make_filter_range(fragment.outputs, hasLocationOfItsOwn); }

/// Bytes for a picture, and otherwise what loses nothing.
TexelFormat formatOf(const StageVariable &target, const FrameRequest &wanted) {
  for (const auto &[name, format] : llvm::reverse(wanted.formats))
    if (name.location == target.location) return format;
  const bool isPicture = llvm::any_of(wanted.saves, [&](const auto &save) {
    return save.first.location == target.location && hasExtension(save.second, ".png");
  });
  constexpr std::array numbers = {Number::Float, Number::Signed, Number::Unsigned};
  const Number number = numbers.at(static_cast<size_t>(target.number));
  if (!isPicture) return {static_cast<uint8_t>(std::bit_ceil(target.lanes)), 32, number};
  // A picture would show two channels as grey and alpha.
  return {static_cast<uint8_t>(target.lanes == 1 ? 1 : 4), 8, number == Number::Float ? Number::Unorm : number};
}

Surface cleared(const Frame &frame, TexelFormat format, std::array<double, 4> color) try {
  return {format, formats::filledWith(color, format, size_t{frame.width} * frame.height)};
} catch (const RunError &error) {
  wrongUsage("cannot clear a frame of ", frame.width, 'x', frame.height, " texels of ", nameOf(format), ": ",
             error.what());
}

formats::ArrayType typeOf(const Surface &surface, const Frame &frame) {
  return formats::arrayTypeOf({surface.format, {frame.width, frame.height, 1}}, Dimension::D2);
}

} // namespace

std::optional<SurfaceName> surfaceNamed(const EntryPoint &fragment, std::string_view name) {
  std::optional<uint32_t> first;
  for (const StageVariable &target : targetsOf(fragment)) {
    if (name == target.name || name == concat("color", *target.location)) return SurfaceName{target.location};
    first = std::min(first.value_or(UINT32_MAX), *target.location);
  }
  if (name == "color" && first) return SurfaceName{first};
  if (name == "depth") return SurfaceName{};
  return std::nullopt;
}

Frame clearedFrame(const EntryPoint &fragment, const FrameRequest &wanted, const DrawRequest &request) {
  using Compare = SamplerState::Compare;
  Frame frame{.width = wanted.size[0], .height = wanted.size[1]};
  for (const StageVariable &target : targetsOf(fragment))
    frame.targets[*target.location] = cleared(frame, formatOf(target, wanted), request.clear);
  const Compare test = request.rasterization.depthTest;
  const double far = test == Compare::Greater || test == Compare::GreaterEqual ? 0 : 1;
  if (test != Compare::None) frame.depth = cleared(frame, {1, 32, Number::Depth}, {far});
  for (const auto &[name, path] : wanted.saves)
    if (!name.location && !frame.depth) wrongUsage("--save: there are no depths with --depth-test none");
  for (const auto &[name, format] : wanted.formats)
    if (!name.location && texelKindOf(format) != TexelKind::Depth) wrongUsage("--format: depths are depth32float");
  return frame;
}

std::vector<OutputFile> savedSurfaces(const Frame &frame, const FrameRequest &wanted) {
  std::vector<OutputFile> files;
  for (const auto &[name, path] : wanted.saves) {
    const Surface &surface = name.location ? frame.targets.at(*name.location) : *frame.depth;
    try {
      files.push_back({path, encodeFor(path, typeOf(surface, frame), surface.texels)});
    } catch (const RunError &) {
      refuse("cannot save ", nameOf(surface.format), " as the picture '", path, "'; save it as .npy");
    }
  }
  return files;
}

std::string previewTargets(const Frame &frame, const EntryPoint &fragment) {
  std::string text;
  for (const StageVariable &target : targetsOf(fragment)) {
    const Surface &surface = frame.targets.at(*target.location);
    text += concat(target.name, ": ", formats::preview(typeOf(surface, frame), surface.texels), '\n');
  }
  return text;
}

} // namespace unpoint::cli
