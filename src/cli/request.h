// What the command line asks for.
#pragma once

#include "cli/draw_request.h"
#include "unpoint/options.h"

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace unpoint::cli {

enum class Command : uint8_t { Compile, Run, Inspect, Pass, Devices, Help, Version, Manual, Complete, Serve };

struct CommandSyntax {
  Command command;
  std::string_view name;
  std::string_view operands;
  std::string_view help; ///< empty if it is for other programs to call
};

std::span<const CommandSyntax> commandSyntaxes();

/// `NAME=VALUE`
using Assignment = std::pair<std::string, std::string>;

struct Request {
  Command command = Command::Help;
  std::vector<std::string> inputs;
  Options options;
  std::optional<Target> target;
  std::optional<GlslDialect> dialect;
  std::optional<FeatureSet> features;
  std::optional<QuirkSet> quirks;

  std::string output;
  bool intoFolder = false; ///< the input is a Metal library, and the output a folder
  uint32_t jobs = 0;       ///< 0: one for each core
  std::string reflection;
  std::string embedding;
  bool writeDependencies = false;
  std::string dependencyFile;
  std::string dependencyTarget;

  bool json = false;
  std::vector<std::string> passes;

  std::optional<Size3> threads;
  uint32_t dimensions = 0; ///< how many numbers `--threads` has
  Size3 globalOffset = {};
  std::vector<Assignment> arguments;
  std::vector<Assignment> saves;
  DrawRequest drawing;
  std::string device;
  std::chrono::seconds timeLimit{};
  bool time = false;
  std::optional<double> tolerance; ///< of floats, if the results are to be compared with the CPU's
  bool test = false;

  size_t derivativesNamed = 0; ///< by `--differentiate`; `--of` and `--wrt` may start the first before that
  bool checkGradients = false;
};

/// `words` is the command line without the program's name. Throws a `Failure` on wrong usage.
Request parseCommandLine(std::span<const char *const> words);

/// The options of `compile`, for a job of the C library, which has its own inputs and writes no files.
Request parseLibraryOptions(std::span<const std::string> words);

} // namespace unpoint::cli
