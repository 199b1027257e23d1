#include "front/rust/toolchain.h"

#include "core/resources.h"
#include "core/scratch_folder.h"
#include "front/rust/process.h"
#include "front/rust/standard_library.h"
#include "guest_crates.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Object/Archive.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

using namespace llvm;

namespace unpoint::front::rust {
namespace {

/// Its name has a hash that differs between any two builds of rustc.
std::string findRlib(StringRef folder, StringRef crate) {
  std::error_code error;
  for (sys::fs::directory_iterator file(folder, error), end; file != end && !error; file.increment(error)) {
    const StringRef name = sys::path::filename(file->path());
    if (name.starts_with(concat("lib", crate, '-')) && name.ends_with(".rlib")) return file->path();
  }
  return concat(folder, "/lib", crate, ".rlib");
}

bool hasReadableLlvm(Diagnostics &diagnostics) {
  const std::optional<std::string> versions = run(Tool::Rustc, {"-vV"}, diagnostics);
  if (!versions) return false;
  unsigned major = 0;
  if (StringRef(*versions).split("LLVM version: ").second.consumeInteger(10, major) || major <= LLVM_VERSION_MAJOR)
    return true;
  diagnostics.error({}, concat(StringRef(*versions).split('\n').first, " uses LLVM ", major,
                               ", but this Unpoint reads the IR of LLVM ", LLVM_VERSION_MAJOR, " at most"));
  diagnostics.note({}, "choose an older Rust, as with `rustup override set 1.95`");
  return false;
}

bool extractLibrary(const std::string &rlib, const std::string &output, Diagnostics &diagnostics) {
  LLVMContext context;
  const auto modules = readRlib(rlib, context, diagnostics);
  if (diagnostics.failed()) return false;
  if (modules.size() != 1) {
    diagnostics.error({}, concat('\'', rlib, "' is not one unit of bitcode, as it is in rustup's tool chains"));
    return false;
  }
  fitStandardCrate(*modules.front());
  Error error = writeToOutput(output, [&](raw_ostream &out) {
    WriteBitcodeToFile(*modules.front(), out);
    return Error::success();
  });
  if (error) diagnostics.error({}, toString(std::move(error)));
  return !diagnostics.failed();
}

bool buildGuestCrates(const std::string &folder, Diagnostics &diagnostics) {
  const auto build = [&](std::vector<std::string> arguments) {
    append_values(arguments, "--edition=2021", "--cap-lints=allow", "--out-dir", folder, "-L", folder);
    return run(Tool::Rustc, arguments, diagnostics).has_value();
  };
  std::vector<std::string> crate = crateFlags();
  append_values(crate, resourcePath("rust/unpoint/src/lib.rs"), "--crate-name=unpoint", "--crate-type=rlib",
                "--extern=unpoint_macros", "-Clinker-plugin-lto");
  std::vector<std::string> system = crateFlags();
  append_values(system, resourcePath("rust/system.rs"), "--crate-type=rlib", "-Clinker-plugin-lto");
  return build({resourcePath("rust/unpoint-macros/src/lib.rs"), "--crate-name=unpoint_macros",
                "--crate-type=proc-macro", "--extern=proc_macro", "-Cstrip=symbols"}) &&
         build(crate) && build(system);
}

/// A resource need not keep its permissions when it is installed.
bool copyWrapper(const char *name, const ScratchFolder &folder, Diagnostics &diagnostics) {
  const std::string copy = folder / name;
  std::error_code error = sys::fs::copy_file(resourcePath(concat("rust/", name)), copy);
  if (!error) error = sys::fs::setPermissions(copy, sys::fs::owner_all);
  if (error) diagnostics.error({}, concat("cannot create '", copy, "': ", error.message()));
  return !error;
}

/// The folder appears whole or not at all, so several compilers may do this at once.
bool fillCache(const std::string &cache, StringRef libraries, Diagnostics &diagnostics) {
  if (!hasReadableLlvm(diagnostics)) return false;
  std::ignore = sys::fs::create_directories(sys::path::parent_path(cache)); // the next step reports a failure
  const ScratchFolder draft(cache, diagnostics);
  if (!draft || !copyWrapper(wrapperName, draft, diagnostics) || !copyWrapper(spirvWrapperName, draft, diagnostics) ||
      !buildGuestCrates(draft.path(), diagnostics))
    return false;
  for (const StringRef crate : standardCrates)
    if (!extractLibrary(findRlib(crate == systemCrate ? StringRef(draft.path()) : libraries, crate),
                        draft / concat(crate, ".bc"), diagnostics))
      return false;
  if (const std::error_code error = sys::fs::rename(draft.path(), cache); error && !sys::fs::is_directory(cache))
    diagnostics.error({}, concat("cannot create '", cache, "': ", error.message()));
  return !diagnostics.failed();
}

/// The crates that we build have bitcode for their object files. The standard library's hold it in a section.
Expected<MemoryBufferRef> bitcodeIn(MemoryBufferRef file) {
  if (identify_magic(file.getBuffer()) == file_magic::bitcode) return file;
  auto object = object::ObjectFile::createObjectFile(file);
  if (!object) return object.takeError();
  for (const object::SectionRef &section : (*object)->sections()) {
    if (expectedToOptional(section.getName()) != ".llvmbc") continue;
    Expected<StringRef> content = section.getContents();
    if (!content) return content.takeError();
    return MemoryBufferRef(*content, file.getBufferIdentifier());
  }
  return createStringError("it holds only machine code");
}

Error readMembers(const object::Archive &archive, LLVMContext &context, std::vector<std::unique_ptr<Module>> &modules) {
  Error error = Error::success();
  for (const object::Archive::Child &member : archive.children(error)) {
    Expected<MemoryBufferRef> content = member.getMemoryBufferRef();
    if (content && !content->getBufferIdentifier().ends_with(".rcgu.o")) continue;
    if (content) content = bitcodeIn(*content);
    auto module = content ? parseBitcodeFile(*content, context) : content.takeError();
    if (!module) return joinErrors(module.takeError(), std::move(error));
    modules.push_back(std::move(*module));
  }
  return error;
}

} // namespace

std::optional<Toolchain> findToolchain(Diagnostics &diagnostics) {
  const std::optional<std::string> printed = run(Tool::Rustc, {"--print", "target-libdir"}, diagnostics);
  if (!printed) return std::nullopt;
  const StringRef libraries = StringRef(*printed).rtrim('\n');
  SmallString<128> cache;
  if (!sys::path::cache_directory(cache) || sys::fs::make_absolute(cache)) {
    diagnostics.error({}, "Rust input needs a cache folder: set HOME or XDG_CACHE_HOME");
    return std::nullopt;
  }
  const std::string key =
      concat(findRlib(libraries, "core"), guestCratesHash, resourcePath(""), join(crateFlags(), ""));
  sys::path::append(cache, "unpoint", "rust", utohexstr(xxh3_64bits(key)));
  Toolchain toolchain{sys::path::filename(sys::path::parent_path(libraries)).str(), std::string(cache)};
  if (!sys::fs::is_directory(cache) && !fillCache(toolchain.cache, libraries, diagnostics)) return std::nullopt;
  return toolchain;
}

std::vector<std::string> crateFlags() {
  return {unoptimized,         "-Cdebug-assertions=off",       "-Coverflow-checks=off", "-Cpanic=abort",
          "-Ccodegen-units=1", "-Csymbol-mangling-version=v0", "--cfg=unpoint"};
}

std::vector<std::string> machineCodeIn(const std::string &path) {
  std::vector<std::string> symbols;
  const auto file = MemoryBuffer::getFile(path, false, false);
  const auto archive = file ? expectedToOptional(object::Archive::create(**file)) : std::nullopt;
  if (!archive) return symbols;
  for (const object::Archive::Symbol &symbol : (*archive)->symbols()) {
    const auto member = expectedToOptional(symbol.getMember());
    const auto name = member ? expectedToOptional(member->getName()) : std::nullopt;
    if (name && !name->ends_with(".rcgu.o")) symbols.push_back(symbol.getName().str());
  }
  return symbols;
}

std::vector<std::unique_ptr<Module>> readRlib(const std::string &path, LLVMContext &context, Diagnostics &diagnostics) {
  std::vector<std::unique_ptr<Module>> modules;
  const auto file = MemoryBuffer::getFile(path, false, false);
  auto archive = file ? object::Archive::create(**file) : errorCodeToError(file.getError());
  if (Error error = archive ? readMembers(**archive, context, modules) : archive.takeError())
    diagnostics.error({}, concat("cannot read the bitcode of '", path, "': ", toString(std::move(error))));
  return modules;
}

} // namespace unpoint::front::rust
