#pragma once

#include <spirv/unified1/spirv.hpp>

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace unpoint::back::spirv {

using Word = uint32_t;
using Words = std::vector<Word>;

/// The parts of a module, in the order that the format requires.
enum class Section : uint8_t { Preamble, EntryPoints, Modes, Strings, Names, Decorations, Declarations, Code };

/// Thrown when the program is too large for the format.
struct LimitExceeded {
  std::string message;
};

/// Throws if there are more of `what` than the format's universal limits allow.
void checkLimit(size_t count, size_t limit, std::string_view what);

/// `text` with each byte that is not part of a UTF-8 character, and each null, replaced by an underscore.
std::string asLiteral(std::string_view text);

/// `operands`, then a string literal, then `rest`.
Words withString(Words operands, std::string_view text, const Words &rest = {});

/// Encodes instructions and hands out ids.
class Assembler {
public:
  Word newId() { return nextId++; }
  void emit(Section section, spv::Op opcode, const Words &operands);
  /// An instruction with a new id, which it returns. `type` is 0 for one that has no result type.
  Word define(Section section, spv::Op opcode, Word type, Words operands);
  /// A type or constant, declared only once.
  Word intern(spv::Op opcode, Word type, const Words &operands);

  void name(Word id, std::string_view hint);
  void nameMember(Word id, Word member, std::string_view hint);
  void decorate(Word id, spv::Decoration decoration, Words operands = {});

  /// The whole module, as little-endian bytes.
  std::string finish() const;

private:
  Word nextId = 1;
  std::array<Words, static_cast<size_t>(Section::Code) + 1> sections;
  std::map<Words, Word> interned;
};

} // namespace unpoint::back::spirv
