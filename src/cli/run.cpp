#include "cli/run.h"

#include "abi/textures.h"
#include "cli/failure.h"
#include "cli/kernel_arguments.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/xxhash.h>

namespace unpoint::cli {

using formats::ArrayType;

Run::Run(const Request &request, const EntryPoint &entry, Textures textures) : request(request), entry(entry) {
  for (const auto &[name, path] : request.saves) {
    saved.push_back(argumentNamed(entry, name, "--save"));
    if (!entry.placements[saved.back()].binding) wrongUsage("--save: '", name, "' is not a buffer");
  }
  KernelArguments arguments =
      readArguments(entry, request.arguments, request.checkGradients ? Seeds::Random : Seeds::Ones, textures);
  launch = {*request.threads, std::move(arguments.bytes), request.time, request.globalOffset};
  launch.dimensions = request.dimensions;
  givenTypes = std::move(arguments.types);
  for (auto &[index, texture] : textures) {
    launch.arguments[index] = std::move(texture.bytes);
    launch.textures[index] = texture.layout;
    givenTypes[index] = formats::arrayTypeOf(texture.layout, entry.arguments[index].texture().type.dimension);
  }
  for (const Bytes &bytes : launch.arguments) hashesBefore.push_back(llvm::xxh3_64bits(bytes));
}

std::string Run::previewChanges() const {
  std::string text;
  for (const auto &[index, bytes] : llvm::enumerate(launch.arguments))
    if (llvm::xxh3_64bits(bytes) != hashesBefore[index])
      text += concat(entry.arguments[index].name, ": ", formats::preview(typeOf(index), bytes), '\n');
  return text;
}

std::vector<OutputFile> Run::savedFiles() const {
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

ArrayType Run::inferredType(size_t index) const {
  const Argument &argument = entry.arguments[index];
  return formats::inferType(isTextureOrSampler(argument) ? Data() : argument.data(), launch.arguments[index].size(),
                            launch.threads);
}

ArrayType Run::typeOf(size_t index) const { return givenTypes[index].value_or(inferredType(index)); }

std::string Run::encode(size_t index, std::string_view path) const {
  std::span<const uint8_t> bytes = launch.arguments[index];
  if (const auto texture = launch.textures.find(index); texture != launch.textures.end())
    bytes = bytes.first(bytesInLevels(texture->second, 1));
  const ArrayType type = typeOf(index);
  return encodeFor(path, hasExtension(path, ".png") && type.shape.size() < 2 ? inferredType(index) : type, bytes);
}

Options optionsForDevice(const Request &request, const DeviceInfo &device) {
  Options options = request.options;
  if (options.lowering.maxBuffers) wrongUsage("--max-buffers is for hosts that bind a shader themselves");
  options.target.features = request.features.value_or(device.features);
  // Robust access does not cover an address, so a stray one could take the process down.
  if (!request.features) options.target.features.remove(Feature::Addresses);
  if (!options.specialization.largeArguments.empty()) options.target.features.add(Feature::Addresses);
  // `all` has these, but the code can see to them itself.
  for (const Feature mode : {Feature::Specials, Feature::RoundEven, Feature::Subnormals16, Feature::Reconvergence,
                             Feature::Atomics64, Feature::Fma})
    if (!device.features.has(mode)) options.target.features.remove(mode);
  options.target.isDeviceAtHand = true;
  options.target.quirks = request.quirks.value_or(device.quirks);
  // A software driver makes code for each lane, so the default is too low for a GPU, and too high for SwiftShader.
  if (!options.lowering.maxBranches && device.kind != DeviceInfo::Kind::Software) options.lowering.maxBranches = 5000;
  if (!options.lowering.maxBranches && device.driver.starts_with("SwiftShader")) options.lowering.maxBranches = 300;
  if (!options.target.subgroupSize && options.target.features.has(Feature::Subgroups))
    options.target.subgroupSize = device.subgroupSize;
  return options;
}

void warnOfDefect(const Device &device) {
  if (const std::string &defect = device.info().defect; !defect.empty())
    llvm::errs() << render({.severity = Severity::Warning, .message = defect + "; the results may be wrong"});
}

std::string describe(const DeviceInfo &device) {
  constexpr std::array<std::string_view, 5> kinds = {"discrete GPU", "integrated GPU", "virtual GPU", "other",
                                                     "software"};
  return concat(device.name, ", ", kinds.at(static_cast<size_t>(device.kind)));
}

std::string describeTime(double compilerSeconds, const Outcome &outcome, std::string_view work) {
  const auto line = [](std::string_view name, double seconds) {
    return llvm::formatv("{0} time: {1:F3} ms\n", name, seconds * 1e3).str();
  };
  return line("Compiler", compilerSeconds) + line("Driver", outcome.driverSeconds) +
         (outcome.seconds ? line(work, *outcome.seconds) : "The device has no clock.\n");
}

void show(const Request &request, const std::string &text) {
  if (isStandardOutput(request.output) || llvm::any_of(llvm::make_second_range(request.saves), isStandardOutput))
    llvm::errs() << text;
  else
    printOut(text);
}

bool showPrintsAndTrap(const Request &request, const Outcome &outcome) {
  const Printout &printed = outcome.printed;
  show(request, printed.text);
  if (!printed.text.empty() && printed.text.back() != '\n') show(request, "\n");
  if (printed.lostCalls) llvm::errs() << render(warningOfLostCalls(printed));
  if (outcome.fullHeap) llvm::errs() << render(*outcome.fullHeap);
  if (outcome.trap) llvm::errs() << render(*outcome.trap);
  return !outcome.trap;
}

} // namespace unpoint::cli
