// The key is the compiler, its arguments and the `#include`s. An entry serves while each header has the digest that it
// had, and no file has appeared where one was sought in vain.
#include "front/clang/header_cache.h"

#include "abi/encoding.h"
#include "front/clang/arguments.h"
#include "system/disk_cache.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Lexer.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Serialization/ASTWriter.h>
#include <llvm/Support/Regex.h>

using namespace clang;

namespace unpoint::front {
namespace {

std::string virtualPath(StringRef name) { return (PrecompiledHeaders::folder + name).str(); }

/// Takes the system's `#include`s off the start of `source`, which keeps its lines and columns.
std::string takeIncludes(std::string &source) {
  const std::vector<std::string> folders = systemHeaderFolders(Language::CXX);
  const llvm::Regex directive("^#[ \t]*include[ \t]*<([-A-Za-z0-9_./]+)>$");
  LangOptions language;
  language.LineComment = true;
  const std::string text = source;
  Lexer lexer({}, language, text.data(), text.data(), text.data() + text.size());
  const auto position = [&] { return static_cast<size_t>(lexer.getBufferLocation() - text.data()); };
  std::string includes;
  Token token;
  for (lexer.LexFromRawLexer(token); token.is(tok::hash);) {
    const size_t start = position() - token.getLength();
    size_t end = position();
    for (lexer.LexFromRawLexer(token); !token.isAtStartOfLine() && token.isNot(tok::eof); lexer.LexFromRawLexer(token))
      end = position();
    SmallVector<StringRef, 2> parts;
    const auto holds = [&](const std::string &folder) { return llvm::sys::fs::exists(folder + '/' + parts[1]); };
    if (!directive.match(StringRef(text).slice(start, end), &parts) || llvm::none_of(folders, holds)) break;
    includes += parts[0].str() + '\n';
    source.replace(start, end - start, end - start, ' ');
  }
  return includes;
}

struct Entry {
  FilesSought files;
  std::vector<Digest> digests;
  std::string tree; ///< empty if these headers cannot be kept
};

class Precompile : public ParsingAction {
public:
  std::shared_ptr<PCHBuffer> result = std::make_shared<PCHBuffer>();
  llvm::StringMap<Digest> digests; ///< of the text that was parsed, whatever has become of the file since

private:
  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }

  bool BeginInvocation(CompilerInstance &compiler) override {
    compiler.getLangOpts().CompilingPCH = compiler.getLangOpts().PCHInstantiateTemplates = true;
    return ParsingAction::BeginInvocation(compiler);
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef /*path*/) override {
    return std::make_unique<PCHGenerator>(compiler.getPreprocessor(), compiler.getModuleCache(), "", "", result,
                                          compiler.getCodeGenOpts(), ArrayRef<std::shared_ptr<ModuleFileExtension>>(),
                                          /*AllowASTWithErrors=*/false, /*IncludeTimestamps=*/false);
  }

  void EndSourceFileAction() override {
    const SourceManager &sources = getCompilerInstance().getSourceManager();
    for (const auto &[file, content] : llvm::make_range(sources.fileinfo_begin(), sources.fileinfo_end()))
      if (const std::optional<StringRef> text = content->getBufferDataIfLoaded())
        digests[file.getName()] = digestOf(*text);
  }
};

Digest digestAt(const std::string &path, llvm::vfs::FileSystem &fileSystem) {
  const auto content = fileSystem.getBufferForFile(path);
  return content ? digestOf((*content)->getBuffer()) : Digest();
}

Entry precompile(const std::string &includes, const IntrusiveRefCntPtr<llvm::vfs::OverlayFileSystem> &fileSystem,
                 const Request &request) {
  const std::string path = virtualPath("includes.h");
  Diagnostics messages;
  Precompile action;
  Entry entry{
      runClang(action, Language::CXX, {includes, path}, fileSystem, {request.options, request.context, messages})};
  std::erase(entry.files.found, path);
  const std::vector<std::string> folders = systemHeaderFolders(Language::CXX);
  bool areSystems = true;
  for (const std::string &header : entry.files.found) {
    areSystems &= llvm::any_of(folders, [&](const std::string &folder) { return header.starts_with(folder + '/'); });
    entry.digests.push_back(action.digests.contains(header) ? action.digests[header] : digestAt(header, *fileSystem));
  }
  // A user's header may hold what only `layOutVariadicArguments` makes right.
  if (areSystems && action.result->IsComplete && messages.all().empty())
    entry.tree.assign(action.result->Data.begin(), action.result->Data.end());
  return entry;
}

std::optional<Entry> load(const DiskCache &cache, const std::string &key, llvm::vfs::FileSystem &fileSystem) {
  const std::optional<std::string> bytes = cache.load(key);
  if (!bytes) return std::nullopt;
  Entry entry;
  encoding::Decoder{*bytes}(entry.files.found, entry.files.absent, entry.digests, entry.tree);
  for (const auto &[path, digest] : llvm::zip_equal(entry.files.found, entry.digests))
    if (digestAt(path, fileSystem) != digest) return std::nullopt;
  if (llvm::any_of(entry.files.absent, [&](const std::string &path) { return fileSystem.exists(path); }))
    return std::nullopt;
  return entry;
}

void store(const DiskCache &cache, const std::string &key, const Entry &entry) {
  const auto encode = [&](const std::string &tree) {
    return encoding::encode(entry.files.found, entry.files.absent, entry.digests, tree);
  };
  // If it is too large to keep, later compiles must not pay for making it.
  if (!cache.store(key, encode(entry.tree))) cache.store(key, encode(""));
}

std::string keyOf(const std::string &includes, const std::vector<std::string> &arguments) {
  llvm::sys::fs::file_status program;
  std::ignore = llvm::sys::fs::status("/proc/self/exe", program);
  return encoding::encode(std::string("headers"), program.getSize(),
                          program.getLastModificationTime().time_since_epoch().count(), arguments, includes);
}

} // namespace

void PrecompiledHeaders::include(PreprocessorOptions &options) {
  options.ImplicitPCHInclude = virtualPath("includes.pch");
  // Clang would go by the times of the files.
  options.DisablePCHOrModuleValidation = DisableValidationForModuleKind::PCH;
}

std::optional<PrecompiledHeaders> precompileLeadingHeaders(StringRef source, const Request &request) {
  const DiskCache cache = DiskCache::fromEnvironment();
  if (!cache.isOn()) return std::nullopt;
  const std::vector<std::string> arguments = frontendArguments(Language::CXX, request.options.sourceFlags);
  PrecompiledHeaders headers{.fileSystem = fileSystemOf(request.options), .rest = source.str()};
  const std::string includes = takeIncludes(headers.rest);
  if (includes.empty() || llvm::is_contained(arguments, "-include")) return std::nullopt;

  const std::string key = keyOf(includes, arguments);
  std::optional<Entry> entry = load(cache, key, *headers.fileSystem);
  if (!entry) store(cache, key, entry.emplace(precompile(includes, headers.fileSystem, request)));
  if (entry->tree.empty()) return std::nullopt;
  auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  headers.fileSystem->pushOverlay(memory);
  memory->addFile(virtualPath("includes.pch"), 0, llvm::MemoryBuffer::getMemBufferCopy(entry->tree));
  headers.files = std::move(entry->files);
  return headers;
}

} // namespace unpoint::front
