#include "front/clang/watchdog.h"

#include "core/limits.h"

#include <clang/AST/ASTContext.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/TemplateInstCallback.h>

using namespace clang;

namespace unpoint::front {
namespace {

void require(uint64_t amount, const Limit &limit) {
  if (amount > limit.most) throw PastLimit(limit);
}

/// The parser reads `a + b + c ...` in a loop, but all that comes after it recurses once for each operator. This bounds
/// the depth of such a tree from the tokens alone.
class OperatorChains {
public:
  void see(const Token &token) {
    // What starts with a word or a pragma after a block is another statement or declaration.
    if (std::exchange(followsBlock, false) && (token.isAnnotation() || token.getIdentifierInfo())) levels.back() = {};
    if (token.isOneOf(tok::l_paren, tok::l_square, tok::l_brace)) return levels.push_back({});
    if (token.isOneOf(tok::r_paren, tok::r_square, tok::r_brace) && levels.size() > 1) return close(token);

    Level &level = levels.back();
    if (token.is(tok::semi)) {
      // Only now is it clear that the commas were operators, and did not separate the items of an initializer.
      require(level.depth() + level.commas, limit::operatorChain);
      level = {};
    } else if (token.isOneOf(tok::comma, tok::colon)) {
      level = {.deepest = level.depth(), .commas = level.commas + 1};
    } else if (tok::getPunctuatorSpelling(token.getKind())) {
      ++level.operators;
      require(level.depth(), limit::operatorChain);
    }
  }

private:
  /// What stands between one pair of brackets.
  struct Level {
    uint64_t deepest = 0; ///< of the items that are complete
    uint64_t commas = 0;
    uint64_t operators = 0; ///< of the present item
    uint64_t operand = 0;   ///< the deepest one of the present item

    uint64_t depth() const { return std::max(deepest, operators + operand); }
  };

  void close(const Token &token) {
    followsBlock = token.is(tok::r_brace);
    const Level inner = levels.pop_back_val();
    Level &outer = levels.back();
    outer.operand = std::max(outer.operand, inner.depth() + (followsBlock ? 0 : inner.commas));
    if (!followsBlock) ++outer.operators;
    require(outer.depth(), limit::operatorChain);
  }

  SmallVector<Level> levels = {{}};
  bool followsBlock = false;
};

class Watchdog {
public:
  explicit Watchdog(CompilerInstance &compiler) : compiler(compiler), stackTop(stackAddress()) {}

  void see(const Token &token) {
    check(token.getLocation());
    // The count leaves out what the preprocessor keeps to itself: directives, and macros' arguments.
    const unsigned parsed = compiler.getPreprocessor().getTokenCount();
    if (std::exchange(tokensParsed, parsed) != parsed) chains.see(token);
  }

  void check(SourceLocation at) {
    if (at.isValid()) last = at;
    require(++steps, limit::tokens);
    require(stackTop - std::min(stackTop, stackAddress()), limit::parserStack);
    require(compiler.getSourceManager().getNextLocalOffset(), limit::sourceText);
    require(compiler.getASTContext().getAllocator().getBytesAllocated(), limit::syntaxTree);
  }

  SourcePosition position() const {
    const PresumedLoc at = compiler.getSourceManager().getPresumedLoc(last);
    return at.isValid() ? SourcePosition{at.getFilename(), at.getLine(), at.getColumn()} : SourcePosition{};
  }

private:
  static uintptr_t stackAddress() { return reinterpret_cast<uintptr_t>(__builtin_frame_address(0)); }

  CompilerInstance &compiler;
  uintptr_t stackTop;
  SourceLocation last;
  uint64_t steps = 0;
  unsigned tokensParsed = 0;
  OperatorChains chains;
};

/// Macros and headers can multiply without ever giving a token.
struct OnText : PPCallbacks {
  explicit OnText(std::shared_ptr<Watchdog> watchdog) : watchdog(std::move(watchdog)) {}

  void MacroExpands(const Token &name, const MacroDefinition & /*macro*/, SourceRange /*range*/,
                    const MacroArgs * /*arguments*/) override {
    watchdog->check(name.getLocation());
  }
  void LexedFileChanged(FileID /*file*/, LexedFileChangeReason /*reason*/, SrcMgr::CharacteristicKind /*kind*/,
                        FileID /*previous*/, SourceLocation at) override {
    watchdog->check(at);
  }

  std::shared_ptr<Watchdog> watchdog;
};

struct OnTemplate : TemplateInstantiationCallback {
  explicit OnTemplate(std::shared_ptr<Watchdog> watchdog) : watchdog(std::move(watchdog)) {}

  void initialize(const Sema & /*sema*/) override {}
  void finalize(const Sema & /*sema*/) override {}
  void atTemplateBegin(const Sema & /*sema*/, const Sema::CodeSynthesisContext &instantiation) override {
    watchdog->check(instantiation.PointOfInstantiation);
  }
  void atTemplateEnd(const Sema & /*sema*/, const Sema::CodeSynthesisContext & /*instantiation*/) override {}

  std::shared_ptr<Watchdog> watchdog;
};

} // namespace

void parseWithinLimits(CompilerInstance &compiler, const std::function<void()> &parse) {
  const auto watchdog = std::make_shared<Watchdog>(compiler);
  compiler.getPreprocessor().setPreprocessToken(true);
  compiler.getPreprocessor().setTokenWatcher([watchdog](const Token &token) { watchdog->see(token); });
  compiler.getPreprocessor().addPPCallbacks(std::make_unique<OnText>(watchdog));
  compiler.getSema().TemplateInstCallbacks.push_back(std::make_unique<OnTemplate>(watchdog));

  try {
    parse();
  } catch (PastLimit &past) {
    past.position = watchdog->position();
    throw;
  }
}

} // namespace unpoint::front
