// Every option, stated once for the command line, the C library, the help text, the manual page and completion.
#pragma once

#include "cli/request.h"

#include <llvm/ADT/StringRef.h>

namespace unpoint::cli {

struct OptionUse {
  Request &request;
  llvm::StringRef name;
  llvm::StringRef value;
};

struct Option {
  /// A name that starts with two dashes takes its value after `=`. A shorter one takes it joined on. Either takes it as
  /// the next word. One that ends in `*` stands for every word that starts so, and that word is its value.
  llvm::StringRef name;
  llvm::StringRef placeholder; ///< for its value; empty if it has none
  llvm::StringRef help;
  void (*apply)(const OptionUse &);
};

struct OptionGroup {
  llvm::StringRef title; ///< empty if the help text leaves the group out
  std::vector<Command> commands;
  std::vector<Option> options;
};

const std::vector<OptionGroup> &optionGroups();
std::vector<Option> drawOptions();

/// `expected` completes "expected ...".
[[noreturn]] void badValue(const OptionUse &use, std::string_view expected);
/// `text` is the option's value, or a part of it.
uint32_t numberIn(const OptionUse &use, llvm::StringRef text, std::string_view expected, uint32_t least,
                  uint32_t most = UINT32_MAX);

} // namespace unpoint::cli
