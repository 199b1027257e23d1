#include "cli/commands.h"
#include "cli/failure.h"
#include "cli/gradient_check.h"
#include "cli/run.h"
#include "system/stopwatch.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace unpoint::cli {
namespace {

bool isKernel(const EntryPoint &entry) { return entry.stage == Stage::Compute; }

const EntryPoint &onlyEntry(const std::vector<EntryPoint> &entries) {
  if (entries.size() == 1) return entries.front();
  const auto names = llvm::map_range(entries, [](const EntryPoint &entry) { return entry.name; });
  wrongUsage("run needs exactly one entry point; choose with --entry from ", llvm::join(names, ", "));
}

/// Needs the arguments as they are before the run. `options` are those that gave `derived`.
GradientReport checkGradientsOf(const Result &derived, const Run &run, const Request &request, Options options,
                                const Device &device) {
  const Derivative::Mode mode = options.derivatives.back().mode;
  options.derivatives.pop_back();
  options.debug = {};
  const Result original = compileCached(request.inputs, options);
  if (original.status != Status::Done && !report(original))
    throw Failure(original.status, "--check-gradients cannot compile the kernel without its derivative");
  return checkGradients(device, {original.code, original.entries.front()}, {derived.code, derived.entries.front()},
                        mode, run.launch, run.givenTypes);
}

} // namespace

Status runCommand(const Request &request) {
  if (!request.threads || !request.drawing.anyOption.empty()) return drawCommand(request);
  const Device device(request.device);
  device.setTimeLimit(request.timeLimit);
  Options options = optionsForDevice(request, device.info());
  const Stopwatch compiling;
  Result result = compileCached(request.inputs, options);
  if (!result.entries.empty() && llvm::none_of(result.entries, isKernel)) return drawCommand(request);
  warnOfDefect(device);
  Textures textures;
  if (result.status == Status::Done) {
    const EntryPoint &draft = onlyEntry(result.entries);
    const bool hasHandles = llvm::any_of(draft.arguments, isTextureOrSampler);
    const bool mustSplit = device.mustSplit(draft, *request.threads);
    options.splitGrid |= mustSplit;
    if (hasHandles) textures = readTextures(draft, request.arguments, options);
    if (hasHandles || mustSplit) result = compileCached(request.inputs, options);
  }
  const double compilerSeconds = compiling.seconds();
  if (!report(result)) return result.status;

  const EntryPoint &entry = onlyEntry(result.entries);
  Run run(request, entry, std::move(textures));
  const std::optional<Run> untouched = request.checkGradients ? std::optional(run) : std::nullopt;
  const Outcome outcome = device.run(result.code, entry, run.launch);
  if (!showPrintsAndTrap(request, outcome)) return Status::Refused;
  const std::vector<OutputFile> files = run.savedFiles();
  llvm::append_range(result.dependencies, request.inputs);
  writeOutputs(files, result.dependencies);

  const std::string changes = run.previewChanges();
  show(request, concat("Ran ", entry.name, " on ", describe(device.info()), '\n',
                       changes.empty() ? "No buffer changed.\n" : changes,
                       request.time ? describeTime(compilerSeconds, outcome, "Dispatch") : ""));
  if (untouched) {
    const GradientReport gradients = checkGradientsOf(result, *untouched, request, options, device);
    show(request, gradients.text);
    if (!gradients.fault.empty()) refuse(gradients.fault);
  }
  return Status::Done;
}

} // namespace unpoint::cli
