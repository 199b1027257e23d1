#include "front/clang/instance.h"

#include "core/memory_files.h"
#include "front/clang/arguments.h"
#include "front/clang/watchdog.h"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/BuryPointer.h>
#include <llvm/Support/PrettyStackTrace.h>
#include <llvm/TargetParser/Host.h>

using namespace clang;

namespace unpoint::front {
namespace {

/// Lets Clang lay out each message, and keeps it.
class MessageCollector : public TextDiagnosticPrinter {
public:
  MessageCollector(llvm::raw_string_ostream &out, DiagnosticOptions &options, Diagnostics &diagnostics)
      : TextDiagnosticPrinter(out, options), out(out), diagnostics(diagnostics) {}

  void HandleDiagnostic(DiagnosticsEngine::Level level, const clang::Diagnostic &info) override {
    TextDiagnosticPrinter::HandleDiagnostic(level, info);
    Diagnostic message{.severity = level >= DiagnosticsEngine::Error     ? Severity::Error
                                   : level == DiagnosticsEngine::Warning ? Severity::Warning
                                                                         : Severity::Note,
                       .rendered = std::exchange(out.str(), {})};
    SmallString<128> text;
    info.FormatDiagnostic(text);
    message.message = text.str();
    if (info.getLocation().isValid())
      if (const PresumedLoc at = info.getSourceManager().getPresumedLoc(info.getLocation()); at.isValid())
        message.position = {at.getFilename(), at.getLine(), at.getColumn()};
    // Clang's advice would lead nowhere.
    if (info.getID() == diag::err_cuda_device_kernel_launch_require_rdc)
      message = {.severity = message.severity,
                 .position = message.position,
                 .message = "Unpoint does not have dynamic parallelism"};
    diagnostics.add(std::move(message));
  }

private:
  llvm::raw_string_ostream &out;
  Diagnostics &diagnostics;
};

/// Gives nvptx64 the host's types, so that the host shares its structs and its system headers with the kernel. Also
/// lets through what this target alone forbids, which must be no error until an entry point reaches it.
struct HostLikeTarget : TargetInfo {
  static void adapt(TargetInfo &target, DiagnosticsEngine &engine) {
    clang::TargetOptions options;
    options.Triple = llvm::sys::getProcessTriple();
    const IntrusiveRefCntPtr<TargetInfo> host = CreateTargetInfo(engine, options);
    static_cast<TransferrableTargetInfo &>(target) = *host;
    // An `_Atomic` type up to this width is padded to a power of two.
    target.*&HostLikeTarget::MaxAtomicPromoteWidth = host->getMaxAtomicPromoteWidth();
    target.*&HostLikeTarget::TLSSupported = true;
    target.*&HostLikeTarget::VLASupported = true;
  }
};

struct AllHeaders : DependencyCollector {
  bool needSystemDependencies() override { return true; }
};

bool configure(CompilerInvocation &invocation, Language language, llvm::MemoryBufferRef file, const Request &request) {
  const std::vector<std::string> arguments = frontendArguments(language, request.options.sourceFlags);
  SmallVector<const char *> strings;
  for (const std::string &argument : arguments) strings.push_back(argument.c_str());

  std::string text;
  llvm::raw_string_ostream out(text);
  DiagnosticOptions options;
  MessageCollector messages(out, options, request.diagnostics);
  DiagnosticsEngine engine(DiagnosticIDs::create(), options, &messages, /*ShouldOwnClient=*/false);
  if (!CompilerInvocation::CreateFromArgs(invocation, strings, engine)) return false;

  const StringRef path = file.getBufferIdentifier();
  FrontendInputFile &input = invocation.getFrontendOpts().Inputs.front();
  input = FrontendInputFile(path, input.getKind());
  invocation.getPreprocessorOpts().addRemappedFile(path, llvm::MemoryBuffer::getMemBuffer(file).release());
  return true;
}

/// Notes the paths that lead nowhere, since a file that appeared at one would change the result.
class MissRecorder : public llvm::vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  llvm::ErrorOr<llvm::vfs::Status> status(const Twine &path) override {
    return note(path, ProxyFileSystem::status(path));
  }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const Twine &path) override {
    return note(path, ProxyFileSystem::openFileForRead(path));
  }

  std::vector<std::string> misses;

private:
  template <class Found> Found note(const Twine &path, Found found) {
    if (!found) misses.push_back(path.str());
    return found;
  }
};

/// Clang is built without exceptions. One that passes through it runs none of its destructors, and leaves it in no
/// state to be freed.
void execute(FrontendAction &action, std::unique_ptr<CompilerInstance> compiler) {
  const void *const traceEntries = llvm::SavePrettyStackState();
  try {
    compiler->ExecuteAction(action);
  } catch (...) {
    llvm::RestorePrettyStackState(traceEntries);
    llvm::BuryPointer(std::move(compiler));
    throw;
  }
}

} // namespace

bool ParsingAction::BeginInvocation(CompilerInstance &compiler) {
  if (!compiler.getLangOpts().OpenCL) HostLikeTarget::adapt(compiler.getTarget(), compiler.getDiagnostics());
  return true;
}

void ParsingAction::ExecuteAction() {
  CompilerInstance &compiler = getCompilerInstance();
  compiler.createSema(getTranslationUnitKind(), nullptr);
  parseWithinLimits(compiler, [&] { ASTFrontendAction::ExecuteAction(); });
}

IntrusiveRefCntPtr<llvm::vfs::OverlayFileSystem> fileSystemOf(const SourceOptions &options) {
  auto all = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(llvm::vfs::getRealFileSystem());
  if (options.memoryFiles.empty()) return all;
  auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  all->pushOverlay(memory);
  // It keeps the first file at each path.
  for (const auto &[path, content] : llvm::reverse(options.memoryFiles))
    if (const std::filesystem::path normal = normalPath(path); normal.has_filename())
      memory->addFileNoOwn(normal.native(), 0, {content, path});
  return all;
}

FilesSought runClang(ParsingAction &action, Language language, llvm::MemoryBufferRef file,
                     IntrusiveRefCntPtr<llvm::vfs::FileSystem> fileSystem, const Request &request) {
  auto invocation = std::make_shared<CompilerInvocation>();
  if (!configure(*invocation, language, file, request)) return {};

  std::string text;
  llvm::raw_string_ostream out(text);
  MessageCollector messages(out, invocation->getDiagnosticOpts(), request.diagnostics);
  auto compiler = std::make_unique<CompilerInstance>(invocation);
  const auto files = llvm::makeIntrusiveRefCnt<MissRecorder>(std::move(fileSystem));
  compiler->createVirtualFileSystem(files);
  compiler->createDiagnostics(&messages, /*ShouldOwnClient=*/false);
  compiler->setVerboseOutputStream(llvm::nulls());
  const auto headers = std::make_shared<AllHeaders>();
  compiler->addDependencyCollector(headers);

  execute(action, std::move(compiler));
  return {headers->getDependencies().vec(), std::move(files->misses)};
}

} // namespace unpoint::front
