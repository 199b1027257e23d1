#include "nvcc/command_line.h"

#include "nvcc/nvcc.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/StringSaver.h>

using namespace llvm;

namespace unpoint::nvcc {
namespace {

using Goal = CommandLine::Goal;

constexpr uint32_t ownArchitecture = 80;

struct Use {
  CommandLine &line;
  StringRef value;
  Diagnostics &diagnostics;
};

enum class Value : uint8_t {
  None,
  One,   ///< after `=` or a space
  List,  ///< the same, with commas between its items
  Joined ///< a list that may also follow the short name at once
};

struct Option {
  StringLiteral shortName, longName;
  Value value;
  void (*apply)(Use);
};

void parseInto(CommandLine &line, ArrayRef<const char *> words, Diagnostics &diagnostics);

SmallVector<const char *> wordsOf(StringRef text, StringSaver &saver) {
  SmallVector<const char *> words;
  cl::TokenizeGNUCommandLine(text, saver, words);
  return words;
}

/// These tune NVIDIA's assembler, or ask for what is always so here.
void ignore(Use /*use*/) {}
template <Goal goal> void aim(Use use) { use.line.goal = goal; }

void addArchitecture(Use use) {
  if (const std::optional<uint32_t> number = architectureNamed(use.value))
    use.line.architectures.push_back(*number);
  else if (!is_contained({"native", "all", "all-major"}, use.value) && !use.value.starts_with("gfx"))
    use.diagnostics.usageError(concat("unknown architecture '", use.value.str(), '\''));
}

void addGeneratedCode(Use use) {
  for (StringRef part : split(use.value, ','))
    if (part.consume_front("arch=")) addArchitecture({use.line, part, use.diagnostics});
}

/// Macros and folders must be the same on both sides, or the two would disagree on types.
void addHostFlags(Use use) {
  BumpPtrAllocator allocator;
  StringSaver saver(allocator);
  for (const StringRef flag : wordsOf(use.value, saver)) {
    const bool isShared = (flag.size() > 2 && is_contained({"-D", "-U", "-I"}, flag.take_front(2))) ||
                          is_contained({"-funsigned-char", "-fshort-enums", "-fwrapv"}, flag);
    (isShared ? use.line.sharedFlags : use.line.hostFlags).push_back(flag.str());
  }
}

void addLibrary(Use use) {
  constexpr StringLiteral included[] = {"cudart", "cudart_static", "cudadevrt", "culibos",
                                        "cuda",   "curand",        "amdhip64"};
  constexpr StringLiteral closed[] = {"cublas", "cufft",  "cusparse", "cusolver", "cudnn",
                                      "npp",    "nvjpeg", "nvrtc",    "nccl"};
  if (any_of(closed, [&](StringRef name) { return use.value.starts_with(name); }))
    use.diagnostics.error({}, concat("Unpoint does not have NVIDIA's library '", use.value.str(), '\''));
  else if (use.value == "gomp") // Clang's runtime serves GCC's code too, but not the reverse
    use.line.linkFlags.emplace_back("-fopenmp");
  else if (!is_contained(included, use.value))
    use.line.inputs.push_back("-l" + use.value.str());
}

void readOptions(Use use) {
  const auto file = MemoryBuffer::getFile(use.value);
  if (!file)
    return use.diagnostics.error({}, concat("cannot read '", use.value.str(), "': ", file.getError().message()));
  BumpPtrAllocator allocator;
  StringSaver saver(allocator);
  parseInto(use.line, wordsOf((*file)->getBuffer(), saver), use.diagnostics);
}

void useFastMaths(Use use) { append_values(use.line.kernelOptions, "--f32=device"); }

using enum Value;
// clang-format off
constexpr Option options[] = {
    {"-o", "--output-file", One, [](Use use) { use.line.output = use.value; }},
    {"-c", "--compile", None, aim<Goal::Objects>},
    {"-dw", "--device-w", None, aim<Goal::Objects>},
    {"-dc", "--device-c", None, [](Use use) { use.line.goal = Goal::Objects, use.line.isRelocatable = true; }},
    {"-rdc", "--relocatable-device-code", One, [](Use use) { use.line.isRelocatable = use.value == "true"; }},
    {"-fgpu-rdc", "", None, [](Use use) { use.line.isRelocatable = true; }},
    {"-dlink", "--device-link", None, aim<Goal::DeviceLink>},
    {"-lib", "--lib", None, aim<Goal::Archive>},
    {"-link", "--link", None, aim<Goal::Program>},
    {"-E", "--preprocess", None, aim<Goal::Preprocess>},
    {"-V", "--version", None, aim<Goal::Version>},
    {"-h", "--help", None, aim<Goal::Help>},
    {"-v", "--verbose", None, [](Use use) { use.line.isVerbose = true; }},
    {"-x", "--x", One, [](Use use) { use.line.allAreCuda = use.value == "cu" || use.value == "hip"; }},
    {"-optf", "--options-file", List, readOptions},

    {"-isystem", "--system-include", List, [](Use use) { append_values(use.line.sharedFlags, "-isystem", use.value.str()); }},
    {"-include", "--pre-include", List, [](Use use) { append_values(use.line.sharedFlags, "-include", use.value.str()); }},
    {"-std", "--std", One, [](Use use) { use.line.sharedFlags.push_back("-std=" + use.value.str()); }},
    {"-w", "--disable-warnings", None, [](Use use) { use.line.sharedFlags.emplace_back("-w"); }},
    {"-ftemplate-depth", "--ftemplate-depth", One, [](Use use) { use.line.sharedFlags.push_back("-ftemplate-depth=" + use.value.str()); }},
    {"-g", "--debug", None, [](Use use) { use.line.hostFlags.emplace_back("-g"); }},
    {"-MD", "--generate-dependencies-with-compile", None, [](Use use) { use.line.hostFlags.emplace_back("-MD"); }},
    {"-MMD", "--generate-nonsystem-dependencies-with-compile", None, [](Use use) { use.line.hostFlags.emplace_back("-MMD"); }},
    {"-MP", "--generate-dependency-targets", None, [](Use use) { use.line.hostFlags.emplace_back("-MP"); }},
    {"-MF", "--dependency-output", One, [](Use use) { use.line.hostFlags.push_back("-MF" + use.value.str()); }},
    {"-MT", "--dependency-target-name", One, [](Use use) { use.line.hostFlags.push_back("-MT" + use.value.str()); }},
    {"-ccbin", "--compiler-bindir", One, [](Use use) { use.line.hostCompiler = use.value; }},
    {"-Xcompiler", "--compiler-options", List, addHostFlags},
    {"-Xlinker", "--linker-options", List, [](Use use) { append_values(use.line.linkFlags, "-Xlinker", use.value.str()); }},
    {"-shared", "--shared", None, [](Use use) { use.line.linkFlags.emplace_back("-shared"); }},

    {"-arch", "--gpu-architecture", One, addArchitecture},
    {"", "--offload-arch", List, addArchitecture},
    {"-gencode", "--generate-code", One, addGeneratedCode},
    {"-fmad", "--fmad", One, [](Use use) { use.line.deviceFlags.emplace_back(use.value == "true" ? "-ffp-contract=on" : "-ffp-contract=off"); }},
    {"-use_fast_math", "--use_fast_math", None, useFastMaths},
    {"", "--check-bounds", None, [](Use use) { use.line.kernelOptions.emplace_back("--check-bounds"); }},
    {"-Xunpoint", "", One, [](Use use) { use.line.kernelOptions.push_back(use.value.str()); }},

    {"-code", "--gpu-code", One, ignore},
    {"-Xptxas", "--ptxas-options", One, ignore},
    {"-Xcudafe", "", One, ignore},
    {"-Xfatbin", "", One, ignore},
    {"-Xnvlink", "--nvlink-options", One, ignore},
    {"-maxrregcount", "--maxrregcount", One, ignore},
    {"-ftz", "--ftz", One, ignore},
    {"-prec-div", "--prec-div", One, ignore},
    {"-prec-sqrt", "--prec-sqrt", One, ignore},
    {"-t", "--threads", One, ignore},
    {"-cudart", "--cudart", One, ignore},
    {"-default-stream", "--default-stream", One, ignore},
    {"-Werror", "--Werror", One, ignore},
    {"-diag-suppress", "--diag-suppress", One, ignore},
    {"-keep-dir", "--keep-dir", One, ignore},
    {"-keep", "--keep", None, ignore},
    {"-dlto", "--dlink-time-opt", None, ignore},
    {"-G", "--device-debug", None, ignore},
    {"-m64", "--m64", None, ignore},
    {"-lineinfo", "--generate-line-info", None, ignore},
    {"-res-usage", "--resource-usage", None, ignore},
    {"-restrict", "--restrict", None, ignore},
    {"-extended-lambda", "--extended-lambda", None, ignore},
    {"-expt-extended-lambda", "--expt-extended-lambda", None, ignore},
    {"-expt-relaxed-constexpr", "--expt-relaxed-constexpr", None, ignore},
    {"-Wno-deprecated-gpu-targets", "--Wno-deprecated-gpu-targets", None, ignore},
    {"-forward-unknown-to-host-compiler", "--forward-unknown-to-host-compiler", None, ignore},

    // Last, since other names start with these.
    {"-I", "--include-path", Joined, [](Use use) { use.line.sharedFlags.push_back("-I" + use.value.str()); }},
    {"-D", "--define-macro", Joined, [](Use use) { use.line.sharedFlags.push_back("-D" + use.value.str()); }},
    {"-U", "--undefine-macro", Joined, [](Use use) { use.line.sharedFlags.push_back("-U" + use.value.str()); }},
    {"-O", "--optimize", Joined, [](Use use) { use.line.hostFlags.push_back("-O" + use.value.str()); }},
    {"-L", "--library-path", Joined, [](Use use) { use.line.libraryFolders.push_back(use.value.str()); }},
    {"-l", "--library", Joined, addLibrary},
};
// clang-format on

/// A comma after a backslash or within quotes is part of its item.
Words itemsOf(StringRef list) {
  Words items(1);
  bool isQuoted = false;
  for (; !list.empty(); list = list.drop_front()) {
    isQuoted ^= list.front() == '"';
    const bool isEscaped = list.starts_with("\\,");
    if (isEscaped) list = list.drop_front();
    if (list.front() == ',' && !isEscaped && !isQuoted)
      items.emplace_back();
    else
      items.back() += list.front();
  }
  return items;
}

void parseInto(CommandLine &line, ArrayRef<const char *> words, Diagnostics &diagnostics) {
  while (!words.empty()) {
    const StringRef word = words.consume_front();
    if (!word.starts_with('-')) {
      line.inputs.push_back(word.str());
      continue;
    }
    const StringRef name = word.split('=').first;
    const auto isNamed = [&](const Option &option) { return name == option.shortName || name == option.longName; };
    const Option *option = find_if(options, [&](const Option &it) {
      return isNamed(it) || (it.value == Joined && word.starts_with(it.shortName));
    });
    // hipcc takes the host compiler's options as they are, and so does nvcc when asked to.
    if (option == std::end(options)) {
      addHostFlags({line, word, diagnostics});
      continue;
    }
    StringRef value = word.substr(isNamed(*option) ? name.size() + 1 : option->shortName.size());
    if (option->value != None && word == name && isNamed(*option)) {
      if (words.empty()) return diagnostics.usageError(concat('\'', word.str(), "' needs a value"));
      value = words.consume_front();
    }
    for (const std::string &item : option->value >= List ? itemsOf(value) : Words{value.str()})
      option->apply({line, item, diagnostics});
  }
}

} // namespace

std::optional<uint32_t> architectureNamed(std::string_view name) {
  StringRef rest = name;
  uint32_t number = 0;
  if (!(rest.consume_front("sm_") || rest.consume_front("compute_")) || rest.rtrim("af").getAsInteger(10, number))
    return std::nullopt;
  return number;
}

std::string flagForArchitecture(uint32_t architecture) { return concat("-D__UNPOINT_CUDA_ARCH__=", 10 * architecture); }

uint32_t CommandLine::architecture() const {
  if (architectures.empty()) return ownArchitecture;
  return *min_element(architectures, [](uint32_t one, uint32_t other) {
    return std::max(one, other) > ownArchitecture ? one < other : one > other;
  });
}

CommandLine parseCommandLine(std::span<const char *const> words, Diagnostics &diagnostics) {
  CommandLine line;
  parseInto(line, {words.data(), words.size()}, diagnostics);
  return line;
}

} // namespace unpoint::nvcc
