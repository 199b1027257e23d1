#include "cli/commands.h"
#include "cli/failure.h"
#include "cli/gradient_check.h"
#include "cli/kernel_arguments.h"
#include "cli/output_files.h"
#include "cli/texture_arguments.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/xxhash.h>

namespace unpoint::cli {
namespace {

using runtime::ArrayType;

const EntryPoint &onlyEntry(const std::vector<EntryPoint> &entries) {
  if (entries.size() == 1) return entries.front();
  const auto names = llvm::map_range(entries, [](const EntryPoint &entry) { return entry.name; });
  wrongUsage("run needs exactly one entry point; choose with --entry from ", llvm::join(names, ", "));
}

/// One launch of a compiled kernel, from `--arg` to `--save`.
class Run {
public:
  Run(const Request &request, const EntryPoint &entry, Textures textures) : request(request), entry(entry) {
    for (const auto &[name, path] : request.saves) {
      saved.push_back(argumentNamed(entry, name, "--save"));
      if (!entry.arguments[saved.back()].binding) wrongUsage("--save: '", name, "' is not a buffer");
    }
    KernelArguments arguments =
        readArguments(entry, request.arguments, request.checkGradients ? Seeds::Random : Seeds::Ones);
    launch = {*request.threads, std::move(arguments.bytes), request.time, request.globalOffset};
    givenTypes = std::move(arguments.types);
    for (auto &[index, texture] : textures) {
      launch.arguments[index] = std::move(texture.bytes);
      launch.textures[index] = texture.layout;
      givenTypes[index] = runtime::arrayTypeOf(texture.layout, entry.arguments[index].texture.dimension);
    }
    for (const Bytes &bytes : launch.arguments) hashesBefore.push_back(llvm::xxh3_64bits(bytes));
  }

  Outcome on(const Device &device, std::string_view code) { return device.run(code, entry, launch); }

  /// Needs the arguments as they are before the run. `options` are those that gave `code`.
  GradientReport checkGradientsOn(const Device &device, std::string_view code, Options options) const {
    const Derivative::Mode mode = options.derivatives.back().mode;
    options.derivatives.pop_back();
    options.debug = {};
    const Result original = compile(request.inputs, options);
    if (original.status != Status::Done && !report(original))
      throw Failure(original.status, "--check-gradients cannot compile the kernel without its derivative");
    return checkGradients(device, {original.code, original.entries.front()}, {code, entry}, mode, launch, givenTypes);
  }

  std::string previewChanges() const {
    std::string text;
    for (const auto &[index, bytes] : llvm::enumerate(launch.arguments))
      if (llvm::xxh3_64bits(bytes) != hashesBefore[index])
        text += concat(entry.arguments[index].name, ": ", runtime::preview(typeOf(index), bytes), '\n');
    return text.empty() ? "No buffer changed.\n" : text;
  }

  std::vector<OutputFile> savedFiles() const {
    std::vector<OutputFile> files;
    for (const auto &[index, save] : llvm::zip(saved, request.saves)) {
      try {
        files.push_back({save.second, encode(index, save.second)});
      } catch (const RunError &error) {
        refuse("cannot save '", save.first, "' as '", save.second, "': ", error.what());
      }
    }
    return files;
  }

private:
  ArrayType inferredType(size_t index) const {
    return runtime::inferType(entry.arguments[index], launch.arguments[index].size(), launch.threads);
  }

  ArrayType typeOf(size_t index) const { return givenTypes[index].value_or(inferredType(index)); }

  std::string encode(size_t index, std::string_view path) const {
    const Bytes &bytes = launch.arguments[index];
    const ArrayType type = typeOf(index);
    if (hasExtension(path, ".npy")) return runtime::encodeNpy(type, bytes);
    if (hasExtension(path, ".png"))
      return runtime::encodePng(type.shape.size() < 2 ? inferredType(index) : type, bytes);
    return {bytes.begin(), bytes.end()};
  }

  const Request &request;
  const EntryPoint &entry;
  Launch launch;
  std::vector<std::optional<ArrayType>> givenTypes;
  std::vector<uint64_t> hashesBefore;
  std::vector<size_t> saved;
};

std::string describe(const DeviceInfo &device) {
  constexpr std::array<std::string_view, 5> kinds = {"discrete GPU", "integrated GPU", "virtual GPU", "other",
                                                     "software"};
  return concat(device.name, ", ", kinds.at(static_cast<size_t>(device.kind)));
}

std::string describeTime(const Outcome &outcome) {
  if (!outcome.seconds) return "The device has no clock to time the dispatch.\n";
  return llvm::formatv("Dispatch time: {0:F3} ms\n", *outcome.seconds * 1e3);
}

/// Standard output may be taken by a saved buffer.
void show(const Request &request, const std::string &text) {
  if (llvm::any_of(llvm::make_second_range(request.saves), isStandardOutput))
    llvm::errs() << text;
  else
    printOut(text);
}

void showPrinted(const Request &request, const Printout &printed) {
  show(request, printed.text);
  if (!printed.text.empty() && printed.text.back() != '\n') show(request, "\n");
  if (!printed.lostCalls) return;
  llvm::errs() << render({.severity = Severity::Warning,
                          .message = concat("the print buffer was full, and ", printed.lostCalls,
                                            " of the calls printed nothing; enlarge it with --print-buffer BYTES")});
}

} // namespace

Status runCommand(const Request &request) {
  const Device device(request.device);
  if (const std::string &defect = device.info().defect; !defect.empty())
    llvm::errs() << render({.severity = Severity::Warning, .message = defect + "; the results may be wrong"});
  Options options = request.options;
  options.features = request.features.value_or(device.info().features);
  if (!options.subgroupSize && options.features.has(Feature::Subgroups))
    options.subgroupSize = device.info().subgroupSize;
  Result result = compile(request.inputs, options);
  Textures textures;
  if (result.status == Status::Done && llvm::any_of(onlyEntry(result.entries).arguments, isTextureOrSampler)) {
    textures = readTextures(result.entries.front(), request.arguments, options);
    result = compile(request.inputs, options);
  }
  if (!report(result)) return result.status;

  const EntryPoint &entry = onlyEntry(result.entries);
  Run run(request, entry, std::move(textures));
  const std::optional<Run> untouched = request.checkGradients ? std::optional(run) : std::nullopt;
  const Outcome outcome = run.on(device, result.code);
  showPrinted(request, outcome.printed);
  if (outcome.trap) {
    llvm::errs() << render(*outcome.trap);
    return Status::Refused;
  }
  const std::vector<OutputFile> files = run.savedFiles();
  llvm::append_range(result.dependencies, request.inputs);
  writeOutputs(files, result.dependencies);

  show(request, concat("Ran ", entry.name, " on ", describe(device.info()), '\n', run.previewChanges(),
                       request.time ? describeTime(outcome) : ""));
  if (untouched) {
    const GradientReport gradients = untouched->checkGradientsOn(device, result.code, options);
    show(request, gradients.text);
    if (!gradients.fault.empty()) refuse(gradients.fault);
  }
  return Status::Done;
}

Status devicesCommand() {
  const std::vector<DeviceInfo> devices = listDevices();
  if (devices.empty()) refuse("no Vulkan device was found");
  for (const auto &[index, device] : llvm::enumerate(devices)) {
    std::string text = concat(index, ": ", describe(device), "\n   driver: ", device.driver, "\n   features:");
    for (const Feature feature : device.features.list()) text += concat(' ', nameOf(feature));
    if (device.subgroupSize) text += concat("\n   subgroup size: ", device.subgroupSize);
    if (!device.defect.empty()) text += concat("\n   used only with --device: ", device.defect);
    printOut(text + '\n');
  }
  return Status::Done;
}

} // namespace unpoint::cli
