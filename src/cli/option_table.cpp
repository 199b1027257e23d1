#include "cli/option_table.h"

#include "cli/failure.h"
#include "core/stages.h"
#include "nvcc/nvcc.h"

#include <llvm/ADT/StringExtras.h>

#include <cmath>

namespace unpoint::cli {
namespace {

using llvm::StringRef;
using Use = const OptionUse &;

uint32_t positive(Use use, StringRef text, std::string_view expected) { return numberIn(use, text, expected, 1); }

/// Those that are not given are `least`.
Size3 size3(Use use, uint32_t least = 1) {
  Size3 size = {least, least, least};
  size_t count = 0;
  for (const StringRef part : llvm::split(use.value, ',')) {
    if (count == size.size()) badValue(use, "at most three numbers");
    size[count++] = numberIn(use, part, "X[,Y[,Z]], each", least);
  }
  return size;
}

Assignment assignment(Use use) {
  const auto [name, value] = use.value.split('=');
  if (name.empty() || value.empty()) badValue(use, "an argument's name or position, '=' and a value");
  return {name.str(), value.str()};
}

void setTarget(Use use) {
  use.request.target = targetNamed(use.value);
  if (!use.request.target) badValue(use, "spirv, wgsl, glsl, hlsl or msl");
}

void setDialect(Use use) {
  use.request.dialect = dialectNamed(use.value);
  if (!use.request.dialect) badValue(use, "vulkan, 430, 310es or 300es");
}

/// Adds what the list names. `all` is what that word stands for.
template <class Enum>
void addNamed(Use use, std::optional<EnumSet<Enum>> &chosen, std::string_view kind, EnumSet<Enum> known,
              EnumSet<Enum> all) {
  const std::vector<Enum> members = known.list();
  EnumSet<Enum> set = chosen.value_or(EnumSet<Enum>());
  for (const StringRef name : llvm::split(use.value, ',')) {
    const auto member = llvm::find_if(members, [&](Enum it) { return name == StringRef(nameOf(it)); });
    if (member != members.end()) {
      set.add(*member);
    } else if (name == "all") {
      set = set | all;
    } else if (name != "none") {
      std::string expected;
      for (const Enum it : members) expected += concat(nameOf(it), ", ");
      wrongUsage("unknown ", kind, " '", name, "': expected ", expected, "all or none");
    }
  }
  chosen = set;
}

void addFeatures(Use use) { addNamed(use, use.request.features, "feature", knownFeatures, usualFeatures); }
void addQuirks(Use use) { addNamed(use, use.request.quirks, "quirk", knownQuirks, knownQuirks); }

void addWorkgroupArgument(Use use) {
  const auto [name, bytes] = assignment(use);
  use.request.options.specialization.workgroupArgumentBytes.emplace_back(name,
                                                                         positive(use, bytes, "a number of bytes"));
}

void addFormat(Use use) {
  const auto [name, value] = assignment(use);
  const std::optional<TexelFormat> format = formatNamed(value);
  if (!format) badValue(use, "a format such as rgba8unorm, rg16float, r32uint or depth32float");
  use.request.options.specialization.textureFormats.emplace_back(name, *format);
}

void addSampler(Use use) try {
  const auto [name, modes] = assignment(use);
  use.request.options.specialization.samplerStates.emplace_back(name, parseSampler(modes));
} catch (const std::invalid_argument &error) {
  wrongUsage(use.name, ": ", error.what());
}

void addVarying(Use use) {
  const auto [name, location] = assignment(use);
  use.request.options.specialization.varyingLocations.emplace_back(
      name, numberIn(use, location, "a location", 0, maxLocations - 1));
}

void setTraps(Use use) {
  if (use.value != "record" && use.value != "ignore") badValue(use, "record or ignore");
  use.request.options.lowering.recordTraps = use.value == "record";
}

void setFloats(Use use) {
  using enum FloatPrecision;
  if (use.value != "auto" && use.value != "device" && use.value != "exact") badValue(use, "auto, device or exact");
  use.request.options.lowering.floats = use.value == "auto" ? Auto : use.value == "device" ? Device : Exact;
}

void setDoubles(Use use) {
  if (use.value != "exact" && use.value != "demote") badValue(use, "exact or demote");
  use.request.options.lowering.demoteDoubles = use.value == "demote";
}

void setPrintBuffer(Use use) {
  constexpr uint32_t most = 1U << 30;
  use.request.options.lowering.printBufferBytes = numberIn(use, use.value, "a number of bytes", 1, most);
}

void setThreads(Use use) {
  use.request.threads = size3(use);
  use.request.dimensions = use.value.count(',') + 1;
}

void setOffset(Use use) {
  use.request.options.specialization.globalOffset = true;
  use.request.globalOffset = size3(use, 0);
}

void setDependencyFile(Use use) {
  use.request.writeDependencies = true;
  use.request.dependencyFile = use.value;
}

void addPrintAfter(Use use) {
  for (const StringRef name : llvm::split(use.value, ',')) use.request.options.debug.printAfter.push_back(name.str());
}

void addDerivative(Use use) {
  if (use.value != "forward" && use.value != "reverse") badValue(use, "forward or reverse");
  std::vector<Derivative> &derivatives = use.request.options.specialization.derivatives;
  derivatives.resize(++use.request.derivativesNamed);
  derivatives.back().mode = use.value == "forward" ? Derivative::Mode::Forward : Derivative::Mode::Reverse;
}

Derivative &latestDerivative(Use use) {
  std::vector<Derivative> &derivatives = use.request.options.specialization.derivatives;
  return derivatives.empty() ? derivatives.emplace_back() : derivatives.back();
}

template <std::vector<std::string> Derivative::*List> void addToDerivative(Use use) {
  for (const StringRef name : llvm::split(use.value, ',')) {
    if (name.empty()) badValue(use, "arguments' names or positions, with commas between them");
    (latestDerivative(use).*List).push_back(name.str());
  }
}

void setTape(Use use) {
  constexpr uint32_t most = 1U << 30;
  use.request.options.lowering.tapeBytes = numberIn(use, use.value, "a number of bytes", 1, most);
}

void setArchitecture(Use use) {
  const std::optional<uint32_t> architecture = nvcc::architectureNamed(use.value);
  if (!architecture) badValue(use, "an architecture such as sm_70");
  use.request.options.source.sourceFlags.push_back(nvcc::flagForArchitecture(*architecture));
}

void setHeap(Use use) {
  constexpr uint32_t least = 1024, most = 1U << 30;
  use.request.options.lowering.heapBytes = numberIn(use, use.value, "a number of bytes", least, most);
}

void setTapeBuffer(Use use) {
  constexpr uint32_t most = 1U << 30;
  use.request.options.lowering.tapeBufferBytes = numberIn(use, use.value, "a number of bytes", 0, most);
}

void forwardWord(Use use) { use.request.options.source.sourceFlags.push_back(use.value.str()); }
void forwardName(Use use) { use.request.options.source.sourceFlags.push_back(use.name.str()); }
void forwardJoined(Use use) { use.request.options.source.sourceFlags.push_back(concat(use.name, use.value)); }

void forwardSeparate(Use use) {
  forwardName(use);
  forwardWord(use);
}

void setCompare(Use use) { use.request.tolerance = use.request.tolerance.value_or(1e-4); }

void setTolerance(Use use) {
  double &tolerance = use.request.tolerance.emplace();
  if (use.value.getAsDouble(tolerance) || std::isnan(tolerance) || tolerance < 0 || tolerance >= 1)
    badValue(use, "a number from 0 to below 1");
}

void setMap(Use use) { use.request.options.source.mapsEntries = use.request.options.specialization.exactGrid = true; }

void setDevice(Use use) { use.request.device = use.value; }

template <bool ForSize> void optimize(Use use) {
  use.request.options.lowering.optimize = true;
  use.request.options.lowering.optimizeSize = ForSize;
}

std::vector<Option> kernelOptions() {
  return {
      {"--entry", "NAME", "An entry point; may repeat (default: those the source marks)",
       [](Use use) { use.request.options.source.entries.push_back(use.value.str()); }},
      {"--allow-no-entry", "", "For inspect: accept a program that has no entry point",
       [](Use use) { use.request.options.source.mayLackEntries = true; }},
      {"--map", "", "The entry is any function; each invocation calls it on one element of arrays", setMap},
      {"--same", "NAME", "With --map: a value is the same for every element, and no array",
       [](Use use) { use.request.options.specialization.sameArguments.push_back(use.value.str()); }},
      {"--broadcast", "NAME", "With --map: an array is repeated along some of the result's axes",
       [](Use use) { use.request.options.specialization.broadcastArguments.push_back(use.value.str()); }},
      {"--workgroup-size", "X[,Y[,Z]]", "Threads in a workgroup (default: the source's, else 64,1,1)",
       [](Use use) { use.request.options.specialization.workgroupSize = size3(use); }},
      {"--features", "LIST", "Device features to use, or all (default: none; for run, the device's)", addFeatures},
      {"--quirks", "LIST", "Drivers' faults to work round, or none (default: all; for run, the device's)", addQuirks},
      {"--subgroup-size", "N", "The device has subgroups, of exactly N lanes (default for run: the device's)",
       [](Use use) { use.request.options.target.subgroupSize = positive(use, use.value, "a number of lanes"); }},
      {"--alias", "A=B", "Two buffer arguments are the same buffer",
       [](Use use) { use.request.options.specialization.aliasedArguments.push_back(assignment(use)); }},
      {"--null", "NAME", "A buffer argument is null",
       [](Use use) { use.request.options.specialization.nullArguments.push_back(use.value.str()); }},
      {"--view", "NAME", "A buffer argument points into its buffer, at an offset from the host",
       [](Use use) { use.request.options.specialization.viewArguments.push_back(use.value.str()); }},
      {"--large", "NAME", "A buffer argument may exceed a binding, and 2 GiB; implies the feature addresses",
       [](Use use) { use.request.options.specialization.largeArguments.push_back(use.value.str()); }},
      {"--local", "NAME=BYTES", "The size of a workgroup-memory argument", addWorkgroupArgument},
      {"--dynamic-shared", "BYTES", "The size of CUDA's extern __shared__ array",
       [](Use use) {
         use.request.options.specialization.dynamicSharedBytes = numberIn(use, use.value, "a number of bytes", 0);
       }},
      {"-arch", "sm_NN", "The architecture that CUDA's __CUDA_ARCH__ names (default: sm_80)", setArchitecture},
      {"--constant", "ID=VALUE", "A Metal function constant, or a Rust specialization constant",
       [](Use use) { use.request.options.specialization.constants.push_back(assignment(use)); }},
      {"--buffer", "NAME", "Keep a Metal constant reference as a buffer, not a value",
       [](Use use) { use.request.options.specialization.bufferArguments.push_back(use.value.str()); }},
      {"--exact-grid", "", "Run exactly the threads that the host asks for; the last workgroups may be partial",
       [](Use use) { use.request.options.specialization.exactGrid = true; }},
      {"--global-offset", "", "Add an offset from the host to global ids",
       [](Use use) { use.request.options.specialization.globalOffset = true; }},
      {"--split-grid", "", "Let the host run a large grid as several dispatches",
       [](Use use) { use.request.options.specialization.splitGrid = true; }},
      {"--print-buffer", "BYTES", "Room for what printf records (default: 1048576)", setPrintBuffer},
      {"--push-constants", "", "Pass values as push constants if they fit in 128 bytes (SPIR-V and GLSL)",
       [](Use use) { use.request.options.lowering.pushConstants = true; }},
      {"--format", "NAME=FORMAT", "A texture's format (default for a writable one: rgba32float)", addFormat},
      {"--sampler", "NAME=MODES", "Make a sampler argument a constant, as in --sampler s=linear,repeat", addSampler},
      {"--varying", "NAME=LOCATION", "The location of a varying, for stages that are compiled apart", addVarying},
      {"--flip-y", "", "Negate y in vertex stages, for a Vulkan viewport of positive height",
       [](Use use) { use.request.options.lowering.flipY = true; }},
      {"--max-branches", "N", "Interpret the cold code of a program with more (default: 1200; for run, by device)",
       [](Use use) { use.request.options.lowering.maxBranches = positive(use, use.value, "a number"); }},
      {"--max-buffers", "N", "Pack buffer arguments together if a shader would bind more storage buffers",
       [](Use use) { use.request.options.lowering.maxBuffers = positive(use, use.value, "a number"); }},
      {"--max-recursion", "N", "Frames reserved for each recursive cycle (default: 64)",
       [](Use use) { use.request.options.lowering.maxRecursion = positive(use, use.value, "a number"); }},
      {"--heap", "BYTES", "Room for what malloc and new give, in all invocations (default: 8388608)", setHeap},
      {"--dynamic-stack", "BYTES", "Room for variable-length arrays and alloca (default: 4096)",
       [](Use use) { use.request.options.lowering.dynamicStackBytes = positive(use, use.value, "a number of bytes"); }},
      {"--f32", "auto|device|exact", "How closely floats follow a CPU's; exact is done in software (default: auto)",
       setFloats},
      {"--f64", "exact|demote", "Whether doubles are computed in single precision (default: exact)", setDoubles},
      {"--check-bounds", "", "Trap on an access outside its object, or through null",
       [](Use use) { use.request.options.lowering.checkBounds = true; }},
      {"--traps", "record|ignore", "Whether a trap records where it happened (default: record)", setTraps},
      {"-O0", "", "Run only the passes that legality needs",
       [](Use use) { use.request.options.lowering.optimize = false; }},
      {"-O2", "", "Optimize (the default)", optimize<false>},
      {"-Os", "", "Optimize for a small shader, which drivers compile sooner", optimize<true>},
      {"-g", "", "Refer to source lines in the output", [](Use use) { use.request.options.target.sourceLines = true; }},
  };
}

std::vector<Option> derivativeOptions() {
  return {
      {"--differentiate", "MODE", "forward or reverse: compute a derivative too; may repeat", addDerivative},
      {"--of", "A[,B...]", "The output buffers that are differentiated", addToDerivative<&Derivative::of>},
      {"--wrt", "A[,B...]", "The buffers, values and textures that they are differentiated by",
       addToDerivative<&Derivative::wrt>},
      {"--replay", "", "The derivative runs one launch of several again, as for a tape",
       [](Use use) { latestDerivative(use).isReplay = true; }},
      {"--tape", "BYTES", "Room for each invocation to record loops of unknown length (default: 16384)", setTape},
      {"--tape-buffer", "BYTES", "Room for all invocations that run at once to record more (default: 33554432)",
       setTapeBuffer},
  };
}

std::vector<Option> sourceOptions() {
  return {
      {"-D", "NAME[=VALUE]", "Define a macro", forwardJoined},
      {"-U", "NAME", "Undefine a macro", forwardJoined},
      {"-I", "DIR", "Search a folder for headers", forwardJoined},
      {"-isystem", "DIR", "Search a folder for system headers", forwardSeparate},
      {"-include", "FILE", "Include a header first", forwardSeparate},
      {"-std=*", "", "The language standard", forwardWord},
      {"-cl-*", "", "OpenCL options", forwardWord},
      {"-f*", "", "Language options, such as -ffast-math", forwardWord},
      {"-W*", "", "Warnings", forwardWord},
      {"-w", "", "No warnings", forwardName},
  };
}

std::vector<Option> rustOptions() {
  return {
      {"--cargo", "FLAG", "Pass a flag to Cargo, as in --cargo --features=fast; may repeat",
       [](Use use) { use.request.options.source.cargoFlags.push_back(use.value.str()); }},
      {"--rustc", "FLAG", "Pass a flag to rustc, as in --rustc --edition=2024; may repeat",
       [](Use use) { use.request.options.source.rustcFlags.push_back(use.value.str()); }},
  };
}

std::vector<Option> compileOptions() {
  return {
      {"--reflect", "PATH", "Write the reflection JSON", [](Use use) { use.request.reflection = use.value; }},
      {"--embed", "NAME.h", "Write a C header with the shader and its reflection as arrays",
       [](Use use) { use.request.embedding = use.value; }},
      {"--jobs", "N", "Threads that compile entry points (default: one for each core)",
       [](Use use) { use.request.jobs = positive(use, use.value, "a number"); }},
      {"-MD", "", "Write a Make dependency file: OUT with the extension .d",
       [](Use use) { use.request.writeDependencies = true; }},
      {"-MF", "PATH", "Write it here", setDependencyFile},
      {"-MT", "NAME", "Name its target (default: OUT)", [](Use use) { use.request.dependencyTarget = use.value; }},
  };
}

std::vector<Option> outputOptions() {
  return {
      {"-o", "OUT", "The output file, - for standard output, or a folder for a Metal library",
       [](Use use) { use.request.output = use.value; }},
      {"--target", "spirv|wgsl|glsl|hlsl|msl", "The output's language (default: from OUT's extension)", setTarget},
      {"--glsl", "vulkan|430|310es|300es", "GLSL for Vulkan (default), OpenGL 4.3, OpenGL ES 3.1 or WebGL 2",
       setDialect},
  };
}

std::vector<Option> runOptions() {
  return {
      {"--threads", "X[,Y[,Z]]", "How many threads; rounded up to whole workgroups, unless --exact-grid", setThreads},
      {"--offset", "X[,Y[,Z]]", "The first global id; implies --global-offset", setOffset},
      {"--arg", "NAME=VALUE", "A buffer (FILE.npy, a raw file, zeros:BYTES) or a value (3, 0.5, 1,2,3)",
       [](Use use) { use.request.arguments.push_back(assignment(use)); }},
      {"--save", "NAME=PATH", "Write a buffer afterwards, as .npy, .png or raw bytes",
       [](Use use) { use.request.saves.push_back(assignment(use)); }},
      {"--device", "NAME", "A number or part of a name that `unpoint devices` lists", setDevice},
      {"--time", "", "Print how long the compiler, the driver and the dispatch took",
       [](Use use) { use.request.time = true; }},
      {"--timeout", "SECONDS", "Give up if the device takes longer (default: no limit)",
       [](Use use) { use.request.timeLimit = std::chrono::seconds(positive(use, use.value, "a number of seconds")); }},
      {"--compare", "", "Run the kernel on the CPU too, and report the first difference", setCompare},
      {"--tolerance", "X", "How far floats may differ, relatively; implies --compare (default: 0.0001)", setTolerance},
      {"--check-gradients", "", "Compare the derivative with finite differences",
       [](Use use) { use.request.checkGradients = true; }},
  };
}

std::vector<Option> debugOptions() {
  return {
      {"--print-after", "PASS", "Print the IR after a pass, or after all", addPrintAfter},
      {"--verify-each", "", "Verify the IR after every pass",
       [](Use use) { use.request.options.debug.verifyEach = true; }},
      {"--time-passes", "", "Print how long each pass took",
       [](Use use) { use.request.options.debug.timePasses = true; }},
  };
}

std::vector<Option> unlistedOptions() {
  return {
      {"-O1", "", "", optimize<false>},
      {"-O3", "", "", optimize<false>},
      // To see what the C library's launches get.
      {"--persistent", "", "", [](Use use) { use.request.options.specialization.isPersistent = true; }},
      {"--spare-buffers", "N", "",
       [](Use use) { use.request.options.specialization.spareBuffers = positive(use, use.value, "a number"); }},
      {"--spill-shared", "BYTES", "",
       [](Use use) {
         use.request.options.specialization.spilledSharedBytes = positive(use, use.value, "a number of bytes");
       }},
      {"--address", "N", "",
       [](Use use) {
         use.request.options.specialization.addressArguments.push_back(numberIn(use, use.value, "a number", 0));
       }},
      {"--region-number", "N", "",
       [](Use use) {
         use.request.options.specialization.regionNumbers.push_back(numberIn(use, use.value, "a number", 0));
       }},
  };
}

} // namespace

void badValue(Use use, std::string_view expected) {
  wrongUsage("invalid value '", use.value, "' for ", use.name, ": expected ", expected);
}

uint32_t numberIn(Use use, StringRef text, std::string_view expected, uint32_t least, uint32_t most) {
  uint32_t number = 0;
  if (text.getAsInteger(10, number) || number < least || number > most)
    badValue(use, concat(expected, " from ", least, " to ", most));
  return number;
}

const std::vector<OptionGroup> &optionGroups() {
  using enum Command;
  static const std::vector<Command> translating = {Compile, Run, Inspect, Pass};
  static const std::vector<OptionGroup> groups = {
      {"Kernel options", translating, kernelOptions()},
      {"Derivatives", translating, derivativeOptions()},
      {"Source options, as in clang", translating, sourceOptions()},
      {"Rust options", translating, rustOptions()},
      {"Options of compile and pass", {Compile, Pass}, outputOptions()},
      {"Options of compile", {Compile}, compileOptions()},
      {"Options of run", {Run}, runOptions()},
      {"Options of run, for drawing", {Run}, drawOptions()},
      {"Options of inspect", {Inspect}, {{"--json", "", "Print JSON", [](Use use) { use.request.json = true; }}}},
      {"Options of devices",
       {Devices},
       {{"--test", "", "Run probes on a device, and fail if any result is wrong",
         [](Use use) { use.request.test = true; }},
        {"--device", "NAME", "The device to test (default: the one that run takes)", setDevice}}},
      {"Looking into the compiler", translating, debugOptions()},
      {"", translating, unlistedOptions()},
  };
  return groups;
}

} // namespace unpoint::cli
