// What `unpoint run` does alike for a kernel and for the stages of a drawing.
#pragma once

#include "cli/output_files.h"
#include "cli/texture_arguments.h"

namespace unpoint::cli {

/// One launch of a compiled entry point, from `--arg` to `--save`.
class Run {
public:
  Run(const Request &request, const EntryPoint &entry, Textures textures);

  StageLaunch stage(std::string_view spirv) { return {spirv, &entry, &launch}; }
  /// A line for each buffer or texture that is no longer as it was given.
  std::string previewChanges() const;
  std::vector<OutputFile> savedFiles() const;

  Launch launch;
  std::vector<std::optional<formats::ArrayType>> givenTypes;

private:
  formats::ArrayType inferredType(size_t index) const;
  formats::ArrayType typeOf(size_t index) const;
  std::string encode(size_t index, std::string_view path) const;

  const Request &request;
  const EntryPoint &entry;
  std::vector<uint64_t> hashesBefore;
  std::vector<size_t> saved;
};

/// The request's options, with the device's features where it names none.
Options optionsForDevice(const Request &request, const DeviceInfo &device);
void warnOfDefect(const Device &device);

std::string describe(const DeviceInfo &device);
/// `work` is what was timed, with a capital.
std::string describeTime(double compilerSeconds, const Outcome &outcome, std::string_view work);

/// On standard output, unless a saved file takes that.
void show(const Request &request, const std::string &text);
/// Says whether nothing trapped.
bool showPrintsAndTrap(const Request &request, const Outcome &outcome);

} // namespace unpoint::cli
