#include "front/rust/compiler.h"

#include "core/memory_files.h"
#include "front/rust/crates.h"
#include "front/rust/memory_mirror.h"
#include "front/rust/process.h"
#include "front/rust/spirv_std.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

using namespace llvm;

namespace unpoint::front {
namespace {

using rust::Tool;

/// The types of an entry point's parameters come from here.
constexpr const char *fullDebugInfo = "-Cdebuginfo=2";

/// What the first rule of a dependency file depends on.
std::vector<std::string> readDependencies(const std::string &path) {
  std::vector<std::string> files;
  const auto rules = MemoryBuffer::getFile(path);
  if (!rules) return files;
  bool continues = false;
  for (StringRef word : split((*rules)->getBuffer().split('\n').first.split(": ").second, ' ')) {
    if (!continues) files.emplace_back();
    continues = word.consume_back("\\");
    files.back() += concat(word, continues ? " " : "");
  }
  return files;
}

std::string crateNameOf(StringRef path) {
  std::string name = sys::path::stem(path).str();
  std::ranges::replace_if(name, std::not_fn(isAlnum), '_');
  return name.empty() || name == "core" || name == "std" || name == "unpoint" ? name + "_kernel" : name;
}

std::vector<std::string> rustcArguments(StringRef path, const rust::Toolchain &toolchain, const ScratchFolder &scratch,
                                        const rust::MemoryMirror &mirror, const SourceOptions &options) {
  std::vector<std::string> arguments = rust::crateFlags();
  append_values(arguments, "--crate-type=rlib", "--crate-name=" + crateNameOf(path), "-L", toolchain.cache,
                "--extern=unpoint", "--emit=llvm-bc,dep-info", "--out-dir", scratch.path());
  if (none_of(options.rustcFlags, [](StringRef flag) { return flag.starts_with("--edition"); }))
    arguments.emplace_back("--edition=2021");
  if (none_of(options.rustcFlags, [](StringRef flag) { return flag.starts_with("--error-format"); }))
    arguments.emplace_back("--error-format=json");
  append_range(arguments, mirror.rustcFlags());
  append_range(arguments, options.rustcFlags);
  append_values(arguments, fullDebugInfo, rust::unoptimized, "--", mirror.root());
  return arguments;
}

std::vector<std::string> cargoArguments(const std::string &manifest, const rust::Toolchain &toolchain,
                                        StringRef profile, ArrayRef<std::string> flags) {
  // A profile of its own leaves the user's other builds alone. With a target, build scripts do not get our flags.
  std::vector<std::string> arguments = {"rustc",
                                        "--manifest-path=" + manifest,
                                        "--lib",
                                        "--crate-type=rlib",
                                        "--quiet",
                                        "--message-format=json-render-diagnostics",
                                        "--target=" + toolchain.triple,
                                        concat("--profile=", profile)};
  for (const char *setting : {"inherits='release'", "lto=false", "strip=false", "incremental=false"})
    arguments.push_back(concat("--config=profile.", profile, '.', setting));
  append_range(arguments, flags);
  // Only when it emits bitcode does rustc keep the names of variables.
  append_values(arguments, "--", "--emit=llvm-bc");
  return arguments;
}

/// Makes the `.rlib` of every crate hold bitcode, not machine code, and its file names absolute.
std::string cargoFlagsVariable(StringRef workspace, StringRef triple, bool isForRustGpu, const SourceOptions &options) {
  std::vector<std::string> flags = rust::crateFlags();
  // Crates take their portable paths under Miri, and without the processor's vectors. The wrapper takes these two from
  // the user's own crates.
  append_values(flags, "--cfg=miri", concat("-Ctarget-feature=", triple.starts_with("x86") ? "-sse,-sse2" : "-neon"));
  append_values(flags, "-Clinker-plugin-lto", "-Cembed-bitcode=yes", concat("--remap-path-prefix==", workspace));
  if (isForRustGpu) append_range(flags, rust::spirvFlags());
  append_range(flags, options.rustcFlags);
  append_values(flags, fullDebugInfo, rust::unoptimized);
  return rust::rustFlagsVariable(flags);
}

struct Artifacts {
  std::string root;
  std::set<std::string> dependencies; ///< sorted, since Cargo finishes them in any order
  std::set<std::string> manifests;
};

Artifacts readArtifacts(StringRef messages, const std::string &outputFolder) {
  Artifacts artifacts;
  for (const StringRef line : split(messages, '\n')) {
    const std::optional<json::Value> value = expectedToOptional(json::parse(line));
    const json::Object *message = value ? value->getAsObject() : nullptr;
    const json::Array *files = message ? message->getArray("filenames") : nullptr;
    if (!files) continue;
    artifacts.manifests.insert(message->getString("manifest_path").value_or("").str());
    for (const json::Value &file : *files) {
      const StringRef path = file.getAsString().value_or("");
      const StringRef folder = sys::path::parent_path(path);
      if (!path.ends_with(".rlib")) continue;
      if (folder.ends_with(outputFolder)) artifacts.root = path;
      if (folder.ends_with(outputFolder + "/deps")) artifacts.dependencies.insert(path.str());
    }
  }
  return artifacts;
}

} // namespace

Unit compileRust(MemoryBufferRef file, const Request &request) {
  Diagnostics &diagnostics = request.diagnostics;
  // rustc would take all that follows the first comment for a part of it.
  if (const StringRef text = file.getBuffer(); !text.contains('\n') && text.rtrim().contains('\r')) {
    diagnostics.error({file.getBufferIdentifier().str()},
                      "its lines end in a lone carriage return, which Rust does not accept; save it with LF or CRLF");
    return {};
  }
  const std::optional<rust::Toolchain> toolchain = rust::findToolchain(diagnostics);
  if (!toolchain) return {};
  const ScratchFolder scratch("unpoint", diagnostics);
  if (!scratch) return {};
  const std::string path = file.getBufferIdentifier().str();
  const rust::MemoryMirror mirror(path, scratch, request.options, diagnostics);
  if (!run(Tool::Rustc, rustcArguments(path, *toolchain, scratch, mirror, request.options), diagnostics)) return {};

  const std::string stem = scratch / crateNameOf(path);
  const auto bitcode = MemoryBuffer::getFile(stem + ".bc");
  auto module = bitcode ? parseBitcodeFile(**bitcode, request.context) : errorCodeToError(bitcode.getError());
  if (!module) {
    diagnostics.error({}, "cannot read what rustc emitted: " + toString(module.takeError()));
    return {};
  }
  Unit unit = rust::assemble(std::move(*module), {toolchain->cache + "/libunpoint.rlib"}, *toolchain, request);
  unit.dependencies = readDependencies(stem + ".d");
  std::erase_if(unit.dependencies, [&](const std::string &dependency) { return mirror.holds(dependency); });
  return unit;
}

Unit compileCargo(MemoryBufferRef manifest, const Request &request) {
  Diagnostics &diagnostics = request.diagnostics;
  const std::string path = manifest.getBufferIdentifier().str();
  if (findMemoryFile(request.options, path)) {
    diagnostics.error({path}, "Cargo cannot build a package that is in memory");
    return {};
  }
  const std::optional<rust::Toolchain> toolchain = rust::findToolchain(diagnostics);
  if (!toolchain) return {};
  const std::optional<std::string> workspace = run(
      Tool::Cargo, {"locate-project", "--workspace", "--message-format=plain", "--manifest-path", path}, diagnostics);
  if (!workspace) return {};
  const StringRef workspaceManifest = StringRef(*workspace).rtrim('\n');
  const auto forSpirvStd = rust::findSpirvStd(path, *toolchain, request.options);
  const StringRef profile = forSpirvStd ? "unpoint-spirv" : "unpoint";
  std::vector<std::string> flags = request.options.cargoFlags;
  std::vector<std::string> variables = {cargoFlagsVariable(sys::path::parent_path(workspaceManifest), toolchain->triple,
                                                           forSpirvStd.has_value(), request.options),
                                        concat("RUSTC_WORKSPACE_WRAPPER=", toolchain->cache, '/', rust::wrapperName)};
  if (forSpirvStd) {
    append_range(flags, forSpirvStd->cargoFlags);
    variables.push_back(concat("RUSTC_WRAPPER=", toolchain->cache, '/', rust::spirvWrapperName));
  }
  const std::optional<std::string> messages =
      run(Tool::Cargo, cargoArguments(path, *toolchain, profile, flags), diagnostics, variables);
  if (!messages) return {};

  Artifacts artifacts = readArtifacts(*messages, concat(toolchain->triple, '/', profile));
  auto modules = rust::readRlib(artifacts.root, request.context, diagnostics);
  if (modules.size() != 1) {
    diagnostics.error({path}, "Cargo did not build the library as one unit of code");
    return {};
  }
  Unit unit = rust::assemble(std::move(modules.front()), to_vector(artifacts.dependencies), *toolchain, request,
                             forSpirvStd.value_or(rust::SpirvStdUse()).vectors);
  unit.dependencies = readDependencies(concat(StringRef(artifacts.root).rsplit('.').first, ".d"));
  artifacts.manifests.insert(workspaceManifest.str());
  append_range(unit.dependencies, artifacts.manifests);
  return unit;
}

} // namespace unpoint::front
