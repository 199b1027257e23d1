#include "front/rust/spirv_std.h"

#include "front/rust/process.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/VersionTuple.h>

using namespace llvm;

namespace unpoint::front::rust {
namespace {

/// Those of the user's flags that decide which crates are built. `cargo tree` refuses most others.
std::vector<std::string> resolvingFlags(ArrayRef<std::string> flags) {
  constexpr StringLiteral switches[] = {"--all-features", "--no-default-features", "--locked", "--offline", "--frozen"};
  constexpr StringLiteral settings[] = {"--package", "-p", "--features", "-F", "--config", "-Z"};
  std::vector<std::string> kept;
  bool isValue = false;
  for (const StringRef flag : flags) {
    const auto isItsName = [&](StringRef name) { return flag.starts_with(name); };
    if (isValue || is_contained(switches, flag) || any_of(settings, isItsName)) kept.push_back(flag.str());
    isValue = !isValue && is_contained(settings, flag);
  }
  return kept;
}

struct Dependency {
  unsigned depth = 0;
  StringRef name, version, user;
};

/// From lines such as `2glam v0.30.4`.
std::vector<Dependency> parseTree(StringRef tree) {
  std::vector<Dependency> dependencies;
  SmallVector<StringRef> path;
  for (StringRef line : split(tree, '\n')) {
    unsigned depth = 0;
    if (line.consumeInteger(10, depth) || depth > path.size()) continue;
    const auto [name, rest] = line.split(" v");
    path.resize(depth);
    dependencies.push_back({depth, name, rest.split(' ').first, path.empty() ? "" : path.back()});
    path.push_back(name);
  }
  return dependencies;
}

} // namespace

std::vector<std::string> spirvFlags() {
  // rust-gpu's rustc is older, so features that it needs may be stable here. Many functions of `spirv-std` were once
  // unsafe, and code is written for either form.
  return {R"(--cfg=target_arch="spirv")", R"(--check-cfg=cfg(target_arch, values("spirv")))",
          "-Aexplicit_builtin_cfgs_in_flags", "-Astable_features", "-Aunused_unsafe"};
}

std::optional<SpirvStdUse> findSpirvStd(const std::string &manifest, const Toolchain &toolchain,
                                        const SourceOptions &options) {
  std::vector<std::string> arguments = {
      "tree",           "--manifest-path=" + manifest,  "--target=" + toolchain.triple,
      "--prefix=depth", "--edges=normal,no-proc-macro", "--color=never"};
  append_range(arguments, resolvingFlags(options.cargoFlags));
  std::vector<std::string> flags = crateFlags();
  append_range(flags, spirvFlags());
  append_range(flags, options.rustcFlags);
  Diagnostics unheard; // the build says the same, and `spirv-std` refuses a wrong answer
  const std::optional<std::string> tree = run(Tool::Cargo, arguments, unheard, {rustFlagsVariable(flags)});
  if (!tree) return std::nullopt;

  const Dependency *spirvStd = nullptr, *ownGlam = nullptr, *defaultGlam = nullptr;
  const std::vector<Dependency> dependencies = parseTree(*tree);
  for (const Dependency &dependency : dependencies) {
    const auto keepNearest = [&](const Dependency *&kept) {
      if (!kept || dependency.depth < kept->depth) kept = &dependency;
    };
    if (dependency.name == "spirv-std") keepNearest(spirvStd);
    if (dependency.name == "glam") keepNearest(dependency.user == "spirv-std" ? defaultGlam : ownGlam);
  }
  if (!spirvStd) return std::nullopt;
  const Dependency *glam = ownGlam ? ownGlam : defaultGlam;
  SpirvStdUse use;
  VersionTuple version;
  if (!glam || version.tryParse(glam->version.take_until([](char c) { return c == '-' || c == '+'; }))) return use;
  if (toolchain.triple.starts_with("aarch64")) use.vectors = GlamVectors::AsOnCpuButScalarHere;
  if (version < VersionTuple(0, 30, 8)) use.vectors = GlamVectors::Simd;
  // Cargo takes features only for a direct dependency.
  if (spirvStd->depth != 1) return use;
  if (ownGlam)
    use.cargoFlags.push_back(
        concat("--features=spirv-std/glam_", version.getMajor(), '_', version.getMinor().value_or(0)));
  if (use.vectors == GlamVectors::Simd && version.getMinor() == 30U)
    use.cargoFlags.emplace_back("--features=spirv-std/glam_before_0_30_8");
  return use;
}

} // namespace unpoint::front::rust
