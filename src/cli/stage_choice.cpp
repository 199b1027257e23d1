#include "cli/stage_choice.h"

#include "cli/failure.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace unpoint::cli {
namespace {

constexpr std::string_view wholeFrameSource = R"(
#include <unpoint/gpu.h>
typedef struct {
  UNPOINT_POSITION float clip[4];
  UNPOINT_LOCATION(LOCATION) float place[2];
} Corner;
UNPOINT_VERTEX Corner whole_frame(UNPOINT_VERTEX_INDEX uint32_t index) {
  const float x = index & 2, y = index << 1 & 2;
  return (Corner){{2 * x - 1, 1 - 2 * y, 0, 1}, {x, y}};
}
)";

/// The one that has this name, or without a name the only one.
std::optional<Signature> choose(std::span<const Signature> entries, Stage stage, const std::string &name) {
  std::vector<std::string> names;
  const Signature *found = nullptr;
  for (const Signature &entry : entries) {
    if (entry.stage != stage) continue;
    if (entry.name == name) return entry;
    names.push_back(entry.name);
    found = &entry;
  }
  const std::string_view kind = nameOf(stage);
  if (!name.empty())
    wrongUsage("--", kind, ": there is no ", kind, " stage '", name, "'", names.empty() ? "" : "; choose from ",
               llvm::join(names, ", "));
  if (names.size() > 1)
    wrongUsage("there are several ", kind, " stages; choose with --", kind, " from ", llvm::join(names, ", "));
  return found ? std::optional(*found) : std::nullopt;
}

} // namespace

StagePair chooseStages(std::span<const Signature> entries, const Request &request) {
  const DrawRequest &drawing = request.drawing;
  std::optional<Signature> fragment = choose(entries, Stage::Fragment, drawing.fragment);
  std::optional<Signature> vertex = choose(entries, Stage::Vertex, drawing.vertex);
  if (!fragment && vertex) wrongUsage("to draw with '", vertex->name, "', run needs a fragment stage too");
  if (!fragment && drawing.anyOption.empty()) wrongUsage("run needs --threads X[,Y[,Z]]");
  if (!fragment)
    wrongUsage(drawing.anyOption,
               " is for drawing, and there is no fragment stage; a kernel takes --threads and --save");
  if (!vertex && !drawing.geometryOption.empty())
    wrongUsage(drawing.geometryOption, " needs a vertex stage; alone, '", fragment->name, "' covers the whole frame");
  return {std::move(vertex), std::move(*fragment)};
}

Result compileWholeFrame(const EntryPoint &fragment) {
  std::optional<uint32_t> location;
  for (const StageVariable &varying : llvm::make_filter_range(fragment.inputs, hasLocationOfItsOwn)) {
    if (location || varying.number != StageVariable::Number::Float || varying.lanes != 2)
      wrongUsage("'", fragment.name, "' reads the varying '", varying.name, "', so it needs a vertex stage");
    location = varying.location;
  }
  const std::string path = "/unpoint/whole_frame.c";
  Options options;
  options.source.sourceFlags = {concat("-DLOCATION=", location.value_or(0))};
  options.source.memoryFiles.emplace_back(path, wholeFrameSource);
  return compile({&path, 1}, options);
}

} // namespace unpoint::cli
