#include "nvcc/nvcc.h"

#include "core/resources.h"
#include "core/scratch_folder.h"
#include "driver/request.h"
#include "front/clang/compiler.h"
#include "front/cuda/image.h"
#include "front/input.h"
#include "nvcc/command_line.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/xxhash.h>

#include <filesystem>

using namespace llvm;

namespace unpoint::nvcc {
namespace {

namespace fs = std::filesystem;
using Goal = CommandLine::Goal;

constexpr StringLiteral help = R"(usage: unpoint-nvcc [OPTION...] FILE...

Builds a CUDA or HIP program that runs on any Vulkan device. It takes nvcc's usual options, and hands those that it
does not know to the host's compiler. It also has these:

  --check-bounds     Trap on an access outside its allocation
  -Xunpoint OPTION   Compile the kernels with this option of `unpoint compile`
)";

// Build systems look for these words.
constexpr StringLiteral version = R"(unpoint-nvcc: Unpoint's driver for CUDA, which is not NVIDIA's
It stands in for nvcc: NVIDIA (R) Cuda compiler driver, release 11.8, V11.8.0
)";

/// With a number after it, the symbol that each file of relocatable code defines.
constexpr StringLiteral fileSymbolPrefix = "__unpoint_relocatable_";

bool hasExtension(StringRef path, std::initializer_list<StringRef> extensions) {
  return !path.starts_with('-') && is_contained(extensions, sys::path::extension(path).lower());
}

/// Beside the program, as in a build tree, or else where `cmake --install` puts it.
std::string folderOfRuntime() {
  const fs::path own = fs::read_symlink("/proc/self/exe").parent_path();
  return ((fs::exists(own / "unpoint-cuda") ? own : own / UNPOINT_PROGRAM_TO_LIBRARIES) / "unpoint-cuda")
      .lexically_normal();
}

class Build {
public:
  Build(const CommandLine &line, driver::Request &request)
      : line(line), diagnostics(request.diagnostics), scratch("unpoint-nvcc", diagnostics) {}

  void run() {
    if (line.isVerbose) describeToolkit();
    if (line.inputs.empty()) return diagnostics.usageError("no input files");
    const bool isPerFile = line.goal == Goal::Objects || line.goal == Goal::Preprocess;
    const auto sources = count_if(line.inputs, [&](StringRef path) { return isSource(path); });
    if (isPerFile && sources > 1 && !line.output.empty())
      return diagnostics.usageError("-o names one output, but there are several inputs");
    Words objects;
    for (const std::string &input : line.inputs) {
      if (diagnostics.failed()) return;
      objects.push_back(!isSource(input)                ? input
                        : line.goal == Goal::Preprocess ? outputOr("-")
                        : isPerFile                     ? outputOr(sys::path::stem(input).str() + ".o")
                                                        : scratch / concat(objects.size(), ".o"));
      if (isSource(input)) compile(input, objects.back());
    }
    if (diagnostics.failed()) return;
    if (line.goal == Goal::Program) link(objects);
    if (line.goal == Goal::Archive) archive(objects);
    if (line.goal == Goal::DeviceLink) linkDeviceCode(objects);
  }

private:
  bool isCuda(StringRef path) const {
    return hasExtension(path, {".cu", ".hip"}) || (line.allAreCuda && isSource(path));
  }
  static bool isSource(StringRef path) { return hasExtension(path, {".cu", ".hip", ".c", ".cc", ".cpp", ".cxx"}); }
  std::string outputOr(const std::string &usual) const { return line.output.empty() ? usual : line.output; }

  /// In the form that CMake reads. It demands the name of a `libdevice`, but not the folder.
  void describeToolkit() const {
    const std::string top = resourcePath("cuda");
    errs() << "#$ TOP=" << top << "\n#$ NVVMIR_LIBRARY_DIR=" << top << "/nvvm/libdevice\n#$ INCLUDES=";
    sys::printArg(errs(), "-I" + top, false);
    errs() << "\n#$ LIBRARIES=-lcudart\n#$ TARGET=-arch compute_" << line.architecture() << '\n';
  }

  void execute(const Words &command) {
    if (line.isVerbose) {
      errs() << "#$";
      for (const std::string &word : command) sys::printArg(errs() << ' ', word, false);
      errs() << '\n';
    }
    const ErrorOr<std::string> program = sys::findProgramByName(command.front());
    std::string reason = program.getError().message();
    const int status =
        program ? sys::ExecuteAndWait(*program, to_vector_of<StringRef>(command), {}, {}, 0, 0, &reason) : -1;
    if (status) diagnostics.error({}, concat('\'', command.front(), "' failed", status < 0 ? ": " + reason : ""));
  }

  Words sharedFlags(bool ofCuda) const {
    Words flags = line.sharedFlags;
    if (ofCuda) flags.push_back(flagForArchitecture(line.architecture()));
    if (ofCuda && line.isRelocatable) flags.emplace_back("-D__CUDACC_RDC__");
    return flags;
  }

  void tryCompiling(const CudaImage &image, const Words &kernels) {
    if (kernels.empty()) return;
    const std::string path = "/device-code.bc";
    const Options options{.source = {.entries = kernels, .memoryFiles = {{path, image.bitcode}}},
                          .specialization = {.isPersistent = true, .dynamicSharedBytes = 0},
                          .target = {.features = knownFeatures, .quirks = {}}};
    if (Result result = unpoint::compile({&path, 1}, options); result.status != Status::Done)
      for (Diagnostic &diagnostic : result.diagnostics) diagnostics.add(std::move(diagnostic));
  }

  void writeImage(const std::string &source, const std::string &path) {
    SourceOptions options{.sourceFlags = sharedFlags(true)};
    append_range(options.sourceFlags, line.deviceFlags);
    // The host's side gives the same warnings.
    options.sourceFlags.emplace_back("-w");
    front::checkSourceFlags(options.sourceFlags, diagnostics);
    const std::unique_ptr<MemoryBuffer> file = front::readInput(source, options, diagnostics);
    if (diagnostics.failed() || !front::checkText(*file, diagnostics)) return;
    LLVMContext llvm;
    const front::Unit unit = front::compileCuda(*file, {options, llvm, diagnostics});
    if (diagnostics.failed()) return;
    CudaImage image{.kind = std::string(line.isRelocatable ? CudaImage::relocatable : ""),
                    .architecture = line.architecture(),
                    .options = line.kernelOptions};
    front::cuda::fillImage(image, *unit.module);
    // What relocatable code lacks, another file may have.
    if (!line.isRelocatable) tryCompiling(image, front::cuda::doubtfulKernels(image, *unit.module));
    Error error = writeToOutput(path, [&](raw_ostream &out) {
      out << encoding::encode(encoding::encode(image));
      return Error::success();
    });
    if (error) diagnostics.error({}, toString(std::move(error)));
  }

  void compile(const std::string &source, const std::string &object) {
    const bool ofCuda = isCuda(source), isC = !ofCuda && source.ends_with(".c");
    Words command = {ofCuda || line.hostCompiler.empty() ? UNPOINT_HOST_CLANG : line.hostCompiler};
    if (fs::is_directory(command.front())) command.front() += "/g++";
    append_values(command, line.goal == Goal::Preprocess ? "-E" : "-c", "-isystem", resourcePath("cuda"), "-isystem",
                  resourcePath("include"));
    if (ofCuda) {
      append_values(command, "-std=gnu++17", "--cuda-host-only", "-nocudainc", "-nocudalib", "--cuda-gpu-arch=sm_80",
                    "-Xclang", "-target-sdk-version=11.8", "-Xclang", "-fcuda-allow-variadic-functions", "-include",
                    "cuda_runtime.h", "-Wno-unknown-cuda-version", "-Wno-c++11-narrowing", "-Wno-register",
                    "-Wno-reserved-user-defined-literal");
    }
    if (ofCuda && line.goal != Goal::Preprocess) {
      const std::string image = scratch / "device-code";
      writeImage(source, image);
      append_values(command, "-Xclang", "-fcuda-include-gpubinary", "-Xclang", image);
      if (line.isRelocatable)
        command.push_back(concat("-D__UNPOINT_FILE_SYMBOL__=", fileSymbolPrefix.data(),
                                 xxh3_64bits(fs::absolute(source).string() + ' ' + object)));
    }
    append_range(command, sharedFlags(ofCuda));
    append_range(command, line.hostFlags);
    if (isC) std::erase_if(command, [](StringRef flag) { return flag.starts_with("-std=") && flag.contains("++"); });
    append_values(command, ofCuda ? "-xcuda" : isC ? "-xc" : "-xc++", source, "-o", object);
    if (!diagnostics.failed()) execute(command);
  }

  /// A linker would leave out the members of archives that only the device's code needs.
  void demandRelocatableFiles(const Words &inputs, Words &command) const {
    Words paths;
    for (StringRef input : inputs) {
      if (input.ends_with(".a")) paths.push_back(input.str());
      if (input.consume_front("-l"))
        for (const std::string &folder : line.libraryFolders)
          paths.push_back(concat(folder, "/lib", input.str(), ".a"));
    }
    for (const std::string &path : paths) {
      const auto file = MemoryBuffer::getFile(path);
      for (StringRef rest = file ? (*file)->getBuffer() : "";
           rest = rest.split(fileSymbolPrefix).second, !rest.empty();)
        append_values(command, "-u", (fileSymbolPrefix + rest.take_while(isDigit)).str());
    }
  }

  /// The runtime links the device's code, so this object only names the files.
  void linkDeviceCode(const Words &objects) {
    Words command = {UNPOINT_HOST_CLANG, "-r", "-xc++", "/dev/null", "-o", outputOr("a_dlink.o")};
    demandRelocatableFiles(objects, command);
    execute(command);
  }

  void link(const Words &objects) {
    Words command = {UNPOINT_HOST_CLANG, "-Qunused-arguments", "-o", outputOr("a.out"), "-L" + folderOfRuntime()};
    append_range(command, line.hostFlags);
    append_range(command, line.linkFlags);
    for (const std::string &folder : line.libraryFolders) command.push_back("-L" + folder);
    demandRelocatableFiles(objects, command);
    append_range(command, objects);
    append_values(command, "-lcudart", "-pthread");
    execute(command);
  }

  void archive(const Words &objects) {
    Words command = {"ar", "rcs", outputOr("a.a")};
    sys::fs::remove(command.back()); // NOLINT(bugprone-unused-return-value): `ar` reports what is in its way
    copy_if(objects, std::back_inserter(command), [](StringRef object) { return !object.starts_with('-'); });
    execute(command);
  }

  const CommandLine &line;
  Diagnostics &diagnostics;
  ScratchFolder scratch;
};

} // namespace

Status run(std::span<const char *const> words) {
  const Result result = driver::serve({}, [&](driver::Request &request) {
    const CommandLine line = parseCommandLine(words, request.diagnostics);
    if (line.goal == Goal::Help || line.goal == Goal::Version)
      (outs() << (line.goal == Goal::Help ? help : version)).flush();
    else if (!request.diagnostics.failed())
      Build(line, request).run();
  });
  for (const Diagnostic &diagnostic : result.diagnostics) errs() << render(diagnostic);
  return result.status;
}

} // namespace unpoint::nvcc
