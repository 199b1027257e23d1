// `unpoint run` for a vertex and a fragment stage.
#include "cli/commands.h"
#include "cli/failure.h"
#include "cli/frame.h"
#include "cli/geometry.h"
#include "cli/run.h"
#include "cli/stage_choice.h"
#include "system/stopwatch.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace unpoint::cli {
namespace {

using llvm::StringRef;

constexpr Size3 defaultSize = {512, 512, 1};

Size3 frameSize(const Request &request) {
  if (request.drawing.size && request.threads) wrongUsage("--size and --threads both give the size of the frame");
  const Size3 size = request.drawing.size.value_or(request.threads.value_or(defaultSize));
  if (size[2] != 1) wrongUsage("a frame has a width and a height; give them with --size");
  return size;
}

/// One stage, with its share of the command line.
struct StagePart {
  Stage stage;
  Request request;
  const EntryPoint *entry = nullptr;
  Textures textures;
};

/// One drawing, from the options to the files.
class DrawCommand {
public:
  DrawCommand(const Request &request, const Result &parsed)
      : request(request), parsed(parsed), device(request.device), options(optionsForDevice(request, device.info())),
        frame{frameSize(request)} {}

  Status run(double parseSeconds) {
    if (request.tolerance) wrongUsage("--compare runs a kernel on the CPU, and cannot draw there");
    device.setTimeLimit(request.timeLimit);
    const Stopwatch compiling;
    const Result described = inspectCached(parsed.program, options);
    if (described.status != Status::Done && !report(described)) return described.status;
    const StagePair pair = chooseStages(described.signatures, request);
    takeTargetFormats(pair);
    options.source.entries = {pair.fragment.selector};
    if (pair.vertex) options.source.entries.push_back(pair.vertex->selector);
    isLone = !pair.vertex;
    warnOfDefect(device);

    compilePair();
    shareOptions();
    if (readTexturesAndSamplers()) compilePair();
    report(compiled);
    return draw(parseSeconds + compiling.seconds());
  }

private:
  static void require(const Result &result) {
    if (result.status != Status::Done && !report(result)) throw Failure(result.status, "nothing was drawn");
  }

  void compilePair() {
    require(compiled = compileCached(parsed.program, options));
    for (const EntryPoint &entry : compiled.entries) (entry.stage == Stage::Vertex ? vertex : fragment).entry = &entry;
    if (!isLone || vertex.entry) return;
    require(wholeFrame = compileWholeFrame(*fragment.entry));
    vertex.entry = &wholeFrame.entries.front();
  }

  /// The compiler knows `--format` only for arguments.
  void takeTargetFormats(const StagePair &pair) {
    std::erase_if(options.specialization.textureFormats, [&](const auto &option) {
      if (findArgument(pair.fragment, option.first) || (pair.vertex && findArgument(*pair.vertex, option.first)))
        return false;
      targetFormats.push_back(option);
      return true;
    });
  }

  /// The argument that `name` means in this stage, if any. `vertex.` or `fragment.` before it picks one stage.
  std::optional<std::string> argumentIn(const StagePart &part, StringRef name) const {
    const bool isPosition = llvm::all_of(name, llvm::isDigit);
    if (isPosition && !isLone)
      wrongUsage("'", name, "' could be an argument of either stage; write vertex.", name, " or fragment.", name);
    if (!findArgument(*part.entry, name)) name.consume_front(concat(nameOf(part.stage), '.'));
    return findArgument(*part.entry, name) ? std::optional(name.str()) : std::nullopt;
  }

  /// Gives it to each stage that has such an argument, and says whether any has.
  bool share(const Assignment &assignment, std::vector<Assignment> Request::*list) {
    bool isTaken = false;
    for (StagePart *part : {&vertex, &fragment}) {
      const std::optional<std::string> name = argumentIn(*part, assignment.first);
      if (name) (part->request.*list).emplace_back(*name, assignment.second);
      isTaken |= name.has_value();
    }
    return isTaken;
  }

  std::string namesTaken() const {
    std::vector<std::string> names;
    for (const StageVariable &input : llvm::make_filter_range(vertex.entry->inputs, hasLocationOfItsOwn))
      names.push_back(input.name);
    for (const StagePart *part : {&vertex, &fragment})
      for (const Argument &argument : part->entry->arguments)
        if (!llvm::is_contained(names, argument.name)) names.push_back(argument.name);
    return llvm::join(names, ", ");
  }

  SurfaceName surface(const std::string &name, std::string_view option) const {
    if (const auto found = surfaceNamed(*fragment.entry, name)) return *found;
    std::string names;
    for (const StageVariable &output : llvm::make_filter_range(fragment.entry->outputs, hasLocationOfItsOwn))
      names += concat(output.name, ", ");
    wrongUsage(option, ": there is no render target or argument '", name, "'; '", fragment.entry->name, "' draws (",
               names, "depth)");
  }

  SurfaceName firstTarget() const {
    const auto targets = llvm::make_filter_range(fragment.entry->outputs, hasLocationOfItsOwn);
    if (targets.empty()) wrongUsage("-o: '", fragment.entry->name, "' has no render target");
    uint32_t first = UINT32_MAX;
    for (const StageVariable &target : targets) first = std::min(first, *target.location);
    return SurfaceName{first};
  }

  void shareOptions() {
    vertex.request.threads = fragment.request.threads = frame.size;
    for (const Assignment &given : request.arguments) {
      if (share(given, &Request::arguments)) continue;
      StringRef name = given.first;
      if (attributesNamed(*vertex.entry, name).empty()) name.consume_front("vertex.");
      if (attributesNamed(*vertex.entry, name).empty())
        wrongUsage("--arg: there is no attribute or argument '", given.first, "'; the stages take (", namesTaken(),
                   ")");
      attributes.emplace_back(name, given.second);
    }
    if (!request.output.empty()) frame.saves.emplace_back(firstTarget(), request.output);
    for (const Assignment &save : request.saves) {
      const auto &[name, path] = save;
      // Only the fragment stage can have changed one that both have.
      if (surfaceNamed(*fragment.entry, name) && !findArgument(*fragment.entry, name))
        frame.saves.emplace_back(surface(name, "--save"), path);
      else if (const auto own = argumentIn(fragment, name))
        fragment.request.saves.emplace_back(*own, path);
      else if (!share(save, &Request::saves))
        surface(name, "--save");
    }
    for (const auto &[name, format] : targetFormats) frame.formats.emplace_back(surface(name, "--format"), format);
  }

  /// The options name an argument in both stages at once.
  template <class Value>
  static void addAgreeing(std::vector<std::pair<std::string, Value>> &all,
                          const std::vector<std::pair<std::string, Value>> &more, size_t from) {
    for (const auto &[name, value] : llvm::drop_begin(more, from)) {
      for (const auto &earlier : llvm::drop_begin(all, from))
        if (earlier.first == name && earlier.second != value)
          wrongUsage("both stages have an argument '", name, "', which must have the same format or modes in each");
      all.emplace_back(name, value);
    }
  }

  /// Says whether there are any.
  bool readTexturesAndSamplers() {
    const Specialization given = options.specialization;
    bool hasAny = false;
    for (StagePart *part : {&vertex, &fragment}) {
      Specialization own = given;
      part->textures = readTextures(*part->entry, part->request.arguments, own);
      addAgreeing(options.specialization.textureFormats, own.textureFormats, given.textureFormats.size());
      addAgreeing(options.specialization.samplerStates, own.samplerStates, given.samplerStates.size());
      for (auto &[index, texture] : part->textures)
        if (canHaveLevels(part->entry->arguments[index].texture().type, texture.layout)) formats::addLevels(texture);
      hasAny |= llvm::any_of(part->entry->arguments, isTextureOrSampler);
    }
    return hasAny;
  }

  static bool canHaveLevels(const TextureType &type, const TextureLayout &layout) {
    return type.use == TextureType::Use::Sampled && type.dimension != Dimension::Buffer &&
           texelKindOf(layout.format) == TexelKind::Float;
  }

  Status draw(double compilerSeconds) {
    Run vertexRun(vertex.request, *vertex.entry, std::move(vertex.textures));
    Run fragmentRun(fragment.request, *fragment.entry, std::move(fragment.textures));
    Drawing drawing{.vertex = vertexRun.stage(isLone ? wholeFrame.code : compiled.code),
                    .fragment = fragmentRun.stage(compiled.code),
                    .geometry =
                        isLone ? Geometry{.vertices = 3} : readGeometry(*vertex.entry, attributes, request.drawing),
                    .rasterization = request.drawing.rasterization,
                    .frame = clearedFrame(*fragment.entry, frame, request.drawing),
                    .timed = request.time};
    const Outcome outcome = device.draw(drawing);
    if (!showPrintsAndTrap(request, outcome)) return Status::Refused;

    std::vector<OutputFile> files = savedSurfaces(drawing.frame, frame);
    for (const Run *run : {&vertexRun, &fragmentRun}) llvm::append_range(files, run->savedFiles());
    writeOutputs(files, parsed.dependencies);
    show(request,
         concat("Drew ", isLone ? "" : vertex.entry->name + " and ", fragment.entry->name, " on ",
                describe(device.info()), '\n', previewTargets(drawing.frame, *fragment.entry),
                fragmentRun.previewChanges(), request.time ? describeTime(compilerSeconds, outcome, "Drawing") : ""));
    return Status::Done;
  }

  const Request &request;
  const Result &parsed;
  const Device device;
  Options options;
  FrameRequest frame;
  decltype(Specialization::textureFormats) targetFormats;
  std::vector<Assignment> attributes;
  bool isLone = false;
  Result compiled;
  Result wholeFrame;
  StagePart vertex{Stage::Vertex};
  StagePart fragment{Stage::Fragment};
};

} // namespace

Status drawCommand(const Request &request, const Result &parsed, double parseSeconds) {
  return DrawCommand(request, parsed).run(parseSeconds);
}

} // namespace unpoint::cli
