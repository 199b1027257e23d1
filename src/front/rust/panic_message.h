#pragma once

#include <llvm/IR/IRBuilder.h>

#include <list>

namespace unpoint::front::rust {

/// Works out at compile time what `core::fmt` would make of one panic's arguments.
///
/// The message is a list of pieces. One that is not yet text holds its operands in a call of its own, so that they
/// survive while the function is simplified. Taking a piece apart frees the stack slots that it pointed to, and their
/// content is then known in the next round.
class PanicMessage {
public:
  /// `panic` calls `panic_fmt` or its like: the two words of a `fmt::Arguments` first, and the location last.
  explicit PanicMessage(llvm::CallBase &panic);

  /// Takes apart the pieces that have become constant enough. Returns whether there were any.
  bool advance();

  /// Leaves the trap, and returns it with the address of its `Location`. Both are null if the panic has proved dead.
  std::pair<llvm::CallInst *, llvm::Value *> finish();

private:
  struct Piece {
    enum class Kind : uint8_t {
      Text,
      Number,    ///< its bits; `text` is the placeholder
      Arguments, ///< a template, and an array of arguments
      Formatted, ///< the address of a value, and its `fmt` function
      String,    ///< an address and a length; `text` is the quotation mark, if any
    };
    Kind kind = Kind::Text;
    std::string text;
    llvm::WeakVH holder;
  };
  using Pieces = std::list<Piece>;

  Piece hold(Piece::Kind kind, llvm::ArrayRef<llvm::Value *> operands, std::string text = "") const;
  llvm::Value *load(llvm::Type *type, llvm::Value *address, uint64_t offset = 0) const;
  Piece loadFormatted(llvm::Value *array, uint64_t index) const;
  std::optional<Pieces> expand(const Piece &piece) const;
  std::optional<Pieces> expandArguments(llvm::Value *pattern, llvm::Value *array) const;
  std::optional<Pieces> expandString(llvm::Value *address, llvm::Value *length, const std::string &quote) const;
  std::optional<Piece> expandFormatted(llvm::Value *address, llvm::Value *formatter) const;
  std::optional<Piece> loadNumber(llvm::StringRef type, llvm::Value *address) const;
  llvm::CallInst &place() const { return *llvm::cast<llvm::CallInst>(anchor); }

  llvm::WeakVH anchor; ///< stands where the panic was, and holds the location
  Pieces pieces;
};

} // namespace unpoint::front::rust
