// Running Clang on one file.
#pragma once

#include "front/unit.h"

#include <clang/Basic/LangStandard.h>
#include <clang/Frontend/FrontendAction.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace unpoint::front {

/// Parses with the host's types, and within the limits.
class ParsingAction : public clang::ASTFrontendAction {
protected:
  bool BeginInvocation(clang::CompilerInstance &compiler) override;
  void ExecuteAction() override;
};

struct FilesSought {
  std::vector<std::string> found;
  std::vector<std::string> absent;
};

/// The disk, with the options' files over it.
llvm::IntrusiveRefCntPtr<llvm::vfs::OverlayFileSystem> fileSystemOf(const SourceOptions &options);

/// `file` stands for whatever is at its path.
FilesSought runClang(ParsingAction &action, clang::Language language, llvm::MemoryBufferRef file,
                     llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> fileSystem, const Request &request);

} // namespace unpoint::front
