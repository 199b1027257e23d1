#include "front/clang/compiler.h"

#include "core/memory_files.h"
#include "front/clang/arguments.h"
#include "front/clang/signatures.h"
#include "front/clang/stages.h"
#include "front/clang/textures.h"
#include "front/clang/tidy.h"
#include "front/clang/variadic_arguments.h"
#include "front/clang/watchdog.h"
#include "front/clang/workgroup_variables.h"
#include "front/indirect_results.h"
#include "ir/loop_marks.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/CodeGen/CodeGenABITypes.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/BuryPointer.h>
#include <llvm/Support/PrettyStackTrace.h>
#include <llvm/Support/VirtualFileSystem.h>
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

/// Follows the code generator, and takes its module while the syntax tree still exists.
class ModuleTaker : public ASTConsumer {
public:
  ModuleTaker(CodeGenerator &generator, const SourceOptions &options, Unit &unit)
      : generator(generator), options(options), unit(unit) {}

  void HandleTagDeclDefinition(TagDecl *tag) override {
    const auto *record = dyn_cast<CXXRecordDecl>(tag);
    if (record && !record->isDependentType() && !record->canPassInRegisters()) unmovableClasses.push_back(record);
  }

  void HandleTranslationUnit(ASTContext &ast) override {
    llvm::Module *module = generator.GetModule();
    if (!module || ast.getDiagnostics().hasErrorOccurred()) return;
    llvm::SmallPtrSet<llvm::Type *, 16> classes;
    for (const CXXRecordDecl *record : unmovableClasses)
      classes.insert(CodeGen::convertTypeForMemory(generator.CGM(), ast.getCanonicalTagType(record)));
    if (!classes.empty()) passByAddress(*module, classes);
    returnByAddress(*module);
    mergeKernelStubs(*module);
    defineOpenClSamplers(*module);
    dropImplicitZeros(generator);
    for (llvm::Function &function : *module)
      if (!function.isDeclaration()) ir::markBlocksInSourceOrder(function);
    dropMarks(*module);
    keepUserNames(*module);
    // It returns a status, and C's a count.
    if (llvm::Function *print = module->getFunction("printf"); print && ast.getLangOpts().OpenCL)
      print->setName("unpoint_opencl_printf");
    unit.candidates = candidatesOf(generator, options);
    unit.module = generator.ReleaseModule();
  }

private:
  CodeGenerator &generator;
  const SourceOptions &options;
  Unit &unit;
  std::vector<const CXXRecordDecl *> unmovableClasses;
};

/// Clang's own action for this would link in all of LLVM's passes and code generators.
class EmitModule : public ASTFrontendAction {
public:
  EmitModule(const Request &request, Unit &unit) : request(request), unit(unit) {}

private:
  bool BeginInvocation(CompilerInstance &compiler) override {
    if (!compiler.getLangOpts().OpenCL) HostLikeTarget::adapt(compiler.getTarget(), compiler.getDiagnostics());
    return true;
  }

  void ExecuteAction() override {
    CompilerInstance &compiler = getCompilerInstance();
    compiler.createSema(getTranslationUnitKind(), nullptr);
    parseWithinLimits(compiler, [&] { ASTFrontendAction::ExecuteAction(); });
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef path) override {
    std::unique_ptr<CodeGenerator> generator = CreateLLVMCodeGen(compiler, path, request.context);
    auto taker = std::make_unique<ModuleTaker>(*generator, request.options, unit);
    std::vector<std::unique_ptr<ASTConsumer>> consumers;
    consumers.push_back(layOutVariadicArguments());
    consumers.push_back(std::move(generator));
    consumers.push_back(std::move(taker));
    return std::make_unique<MultiplexConsumer>(std::move(consumers));
  }

  const Request &request;
  Unit &unit;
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

IntrusiveRefCntPtr<llvm::vfs::FileSystem> fileSystemOf(const SourceOptions &options) {
  if (options.memoryFiles.empty()) return llvm::vfs::getRealFileSystem();
  auto all = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(llvm::vfs::getRealFileSystem());
  auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  all->pushOverlay(memory);
  // It keeps the first file at each path.
  for (const auto &[path, content] : llvm::reverse(options.memoryFiles))
    if (const std::filesystem::path normal = normalPath(path); normal.has_filename())
      memory->addFileNoOwn(normal.native(), 0, {content, path});
  return all;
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

Unit compile(Language language, llvm::MemoryBufferRef file, const Request &request) {
  auto invocation = std::make_shared<CompilerInvocation>();
  if (!configure(*invocation, language, file, request)) return {};

  std::string text;
  llvm::raw_string_ostream out(text);
  MessageCollector messages(out, invocation->getDiagnosticOpts(), request.diagnostics);
  auto compiler = std::make_unique<CompilerInstance>(invocation);
  const auto files = llvm::makeIntrusiveRefCnt<MissRecorder>(fileSystemOf(request.options));
  compiler->createVirtualFileSystem(files);
  compiler->createDiagnostics(&messages, /*ShouldOwnClient=*/false);
  compiler->setVerboseOutputStream(llvm::nulls());
  const auto headers = std::make_shared<AllHeaders>();
  compiler->addDependencyCollector(headers);

  Unit unit;
  EmitModule action(request, unit);
  execute(action, std::move(compiler));
  if (!unit.module && !request.diagnostics.failed()) internalError("Clang gave neither a module nor an error");
  unit.dependencies = headers->getDependencies().vec();
  unit.absentFiles = std::move(files->misses);
  return unit;
}

} // namespace

Unit compileC(llvm::MemoryBufferRef file, const Request &request) { return compile(Language::C, file, request); }
Unit compileCxx(llvm::MemoryBufferRef file, const Request &request) { return compile(Language::CXX, file, request); }
Unit compileOpenCl(llvm::MemoryBufferRef file, const Request &request) {
  return compile(Language::OpenCL, file, request);
}

} // namespace unpoint::front
