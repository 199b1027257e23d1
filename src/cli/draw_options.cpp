#include "cli/failure.h"
#include "cli/kernel_arguments.h"
#include "cli/option_table.h"

#include <llvm/ADT/StringExtras.h>

namespace unpoint::cli {
namespace {

using llvm::StringRef;
using Use = const OptionUse &;

DrawRequest &drawing(Use use) {
  use.request.drawing.anyOption = use.name;
  return use.request.drawing;
}

DrawRequest &geometry(Use use) {
  use.request.drawing.geometryOption = use.name;
  return drawing(use);
}

/// `names` are in the order of the enumeration.
template <class Enum> Enum oneOf(Use use, llvm::ArrayRef<StringRef> names) {
  const auto *found = llvm::find(names, use.value);
  if (found == names.end()) badValue(use, concat(llvm::join(names.drop_back(), ", "), " or ", names.back()));
  return static_cast<Enum>(found - names.begin());
}

uint32_t count(Use use, uint32_t least) { return numberIn(use, use.value, "a number", least, INT32_MAX); }

void setSize(Use use) {
  const auto [width, height] = use.value.split(use.value.contains('x') ? 'x' : ',');
  const auto extent = [&](StringRef text) { return numberIn(use, text, "WIDTH,HEIGHT, each", 1, UINT16_MAX); };
  drawing(use).size = {extent(width), extent(height), 1};
}

void setClear(Use use) {
  llvm::SmallVector<StringRef> channels;
  use.value.split(channels, ',');
  std::array<double, 4> color = {0, 0, 0, 1};
  bool isValid = channels.size() == 3 || channels.size() == 4;
  for (const auto &[text, channel] : llvm::zip(channels, color)) isValid &= !text.trim().getAsDouble(channel);
  if (!isValid) badValue(use, "red, green, blue and perhaps alpha, as in 0.5,0.5,1");
  drawing(use).clear = color;
}

void setTopology(Use use) {
  geometry(use).topology =
      oneOf<Geometry::Topology>(use, {"point-list", "line-list", "line-strip", "triangle-list", "triangle-strip"});
}

void setCull(Use use) { geometry(use).rasterization.cull = oneOf<Rasterization::Cull>(use, {"none", "front", "back"}); }
void setFrontFace(Use use) { geometry(use).rasterization.frontIsClockwise = oneOf<bool>(use, {"ccw", "cw"}); }

void setDepthTest(Use use) {
  drawing(use).rasterization.depthTest = oneOf<SamplerState::Compare>(
      use, {"none", "never", "less", "equal", "less-equal", "greater", "not-equal", "greater-equal", "always"});
}

void setBlend(Use use) {
  drawing(use).rasterization.blend = oneOf<Rasterization::Blend>(use, {"none", "alpha", "premultiplied", "add"});
}

void setPicture(Use use) {
  if (!hasExtension(use.value, ".png") && !hasExtension(use.value, ".npy"))
    badValue(use, "a .png or .npy file; --save color=PATH writes raw bytes");
  drawing(use);
  use.request.output = use.value;
}

} // namespace

std::vector<Option> drawOptions() {
  return {
      {"-o", "PICTURE", "Write the first render target, as .png or .npy", setPicture},
      {"--size", "WIDTH,HEIGHT", "Of the frame, in pixels (default: 512,512)", setSize},
      {"--vertex", "NAME", "The vertex stage (default: the only one; if none, a triangle covers the frame)",
       [](Use use) { drawing(use).vertex = use.value; }},
      {"--fragment", "NAME", "The fragment stage (default: the only one)",
       [](Use use) { drawing(use).fragment = use.value; }},
      {"--vertex-buffer", "DATA", "The attributes that --arg does not give, back to back for each vertex",
       [](Use use) { geometry(use).vertexBuffer = use.value; }},
      {"--per-instance", "NAME", "This attribute has a value for each instance; may repeat",
       [](Use use) { geometry(use).perInstance.push_back(use.value.str()); }},
      {"--indices", "DATA", "The vertices to draw: FILE.npy, a raw file of 32-bit indices, or 0,1,2",
       [](Use use) { geometry(use).indices = use.value; }},
      {"--vertices", "N", "How many to draw (default: all that the indices or attributes give)",
       [](Use use) { geometry(use).vertices = count(use, 1); }},
      {"--instances", "N", "How many to draw (default: all that the attributes give, else 1)",
       [](Use use) { geometry(use).instances = count(use, 1); }},
      {"--first-vertex", "N", "Is added to each vertex's index",
       [](Use use) { geometry(use).firstVertex = count(use, 0); }},
      {"--first-instance", "N", "The first instance's index",
       [](Use use) { geometry(use).firstInstance = count(use, 0); }},
      {"--topology", "NAME", "triangle-list (the default), triangle-strip, line-list, line-strip or point-list",
       setTopology},
      {"--cull", "none|front|back", "Leave out triangles that show this side (default: none)", setCull},
      {"--front-face", "ccw|cw", "How a triangle turns when it shows its front (default: ccw)", setFrontFace},
      {"--depth-test", "COMPARISON", "less-equal (the default), less, greater, always, none and so on", setDepthTest},
      {"--blend", "MODE", "none (the default), alpha, premultiplied or add", setBlend},
      {"--clear", "R,G,B[,A]", "The background (default: 0,0,0,1)", setClear},
  };
}

} // namespace unpoint::cli
