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

// Build systems read the release from this line.
constexpr StringLiteral version = "unpoint-nvcc: Unpoint's driver for CUDA\nCompatible with release 11.8, V11.8.0\n";

bool hasExtension(StringRef path, std::initializer_list<StringRef> extensions) {
  return !path.starts_with('-') && is_contained(extensions, sys::path::extension(path).lower());
}

/// Beside the program, as in a build tree, or else where `cmake --install` puts it.
std::string folderOfRuntime() {
  const fs::path own = fs::read_symlink("/proc/self/exe").parent_path();
  return fs::exists(own / "libunpoint_cudart.so") ? own : (own / UNPOINT_PROGRAM_TO_LIBRARIES).lexically_normal();
}

class Build {
public:
  Build(const CommandLine &line, driver::Request &request)
      : line(line), diagnostics(request.diagnostics), scratch("unpoint-nvcc", diagnostics) {}

  void run() {
    if (line.inputs.empty()) return diagnostics.usageError("no input files");
    const bool isPerFile = line.goal == Goal::Objects || line.goal == Goal::Preprocess;
    const auto sources = count_if(line.inputs, [&](StringRef path) { return isSource(path); });
    if (isPerFile && sources > 1 && !line.output.empty())
      return diagnostics.usageError("-o names one output, but there are several inputs");
    Words objects;
    for (const std::string &input : line.inputs) {
      if (diagnostics.failed()) return;
      objects.push_back(!isSource(input)               ? input
                        : line.goal == Goal::Preprocess ? outputOr("-")
                        : isPerFile                     ? outputOr(sys::path::stem(input).str() + ".o")
                                                        : scratch / concat(objects.size(), ".o"));
      if (isSource(input)) compile(input, objects.back());
    }
    if (diagnostics.failed()) return;
    if (line.goal == Goal::Program) link(objects);
    if (line.goal == Goal::Archive) archive(objects);
    // The runtime links the device's code, so there is none for this object to hold.
    if (line.goal == Goal::DeviceLink) execute({UNPOINT_HOST_CLANG, "-c", "-xc++", "/dev/null", "-o", outputOr("a_dlink.o")});
  }

private:
  bool isCuda(StringRef path) const { return hasExtension(path, {".cu", ".hip"}) || (line.allAreCuda && isSource(path)); }
  static bool isSource(StringRef path) { return hasExtension(path, {".cu", ".hip", ".c", ".cc", ".cpp", ".cxx"}); }
  std::string outputOr(const std::string &usual) const { return line.output.empty() ? usual : line.output; }

  void execute(const Words &command) {
    if (line.isVerbose) errs() << "#$ " << join(command, " ") << '\n';
    const ErrorOr<std::string> program = sys::findProgramByName(command.front());
    std::string reason = program.getError().message();
    const int status = program ? sys::ExecuteAndWait(*program, to_vector_of<StringRef>(command), {}, {}, 0, 0, &reason) : -1;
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
    }
    append_range(command, sharedFlags(ofCuda));
    append_range(command, line.hostFlags);
    if (isC) std::erase_if(command, [](StringRef flag) { return flag.starts_with("-std=") && flag.contains("++"); });
    append_values(command, ofCuda ? "-xcuda" : isC ? "-xc" : "-xc++", source, "-o", object);
    if (!diagnostics.failed()) execute(command);
  }

  /// A linker would leave out the members that only the device's code needs.
  bool isArchiveOfRelocatableCode(StringRef input) const {
    Words paths = {input.str()};
    if (input.consume_front("-l"))
      for (const std::string &folder : line.libraryFolders) paths.push_back(concat(folder, "/lib", input.str(), ".a"));
    return any_of(paths, [](StringRef path) {
      if (!path.ends_with(".a")) return false;
      const auto file = MemoryBuffer::getFile(path);
      return file && (*file)->getBuffer().contains(CudaImage::relocatable);
    });
  }

  void link(const Words &objects) {
    Words command = {UNPOINT_HOST_CLANG, "-Qunused-arguments", "-o", outputOr("a.out")};
    append_range(command, line.hostFlags);
    append_range(command, line.linkFlags);
    for (const std::string &folder : line.libraryFolders) command.push_back("-L" + folder);
    for (const std::string &object : objects) {
      if (!isArchiveOfRelocatableCode(object))
        command.push_back(object);
      else if (!is_contained(command, object))
        append_values(command, "-Wl,--whole-archive", object, "-Wl,--no-whole-archive");
    }
    const std::string runtime = folderOfRuntime();
    append_values(command, "-L" + runtime, "-Xlinker", "-rpath=" + runtime, "-lunpoint_cudart", "-pthread");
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
