#include "back/spirv/assembler.h"

#include "core/text.h"

#include <bit>

namespace unpoint::back::spirv {
namespace {

constexpr Word version = 0x00010300;
constexpr size_t maxInstructionWords = 65535;
constexpr size_t maxIdBound = 4194303;
constexpr size_t maxNameBytes = 1024;

/// The length of the well-formed, non-null UTF-8 character at the start of `text`, or 0.
size_t characterLength(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  const size_t length = std::countl_one(lead);
  if (length == 0) return lead != 0;
  if (length == 1 || length > 4 || length > text.size()) return 0;
  uint32_t code = lead & (0x7FU >> length);
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xC0) != 0x80) return 0;
    code = code << 6 | (next & 0x3F);
  }
  constexpr uint32_t smallest[] = {0x80, 0x800, 0x10000};
  const bool isSurrogate = code >= 0xD800 && code <= 0xDFFF;
  return code >= smallest[length - 2] && code <= 0x10FFFF && !isSurrogate ? length : 0;
}

} // namespace

void checkLimit(size_t count, size_t limit, std::string_view what) {
  if (count > limit) throw LimitExceeded{concat("SPIR-V allows ", limit, ' ', what, ", and this needs ", count)};
}

std::string asLiteral(std::string_view text) {
  std::string literal;
  while (literal.size() < text.size()) {
    const size_t length = characterLength(text.substr(literal.size()));
    literal += length ? text.substr(literal.size(), length) : "_";
  }
  return literal;
}

Words withString(Words operands, std::string_view text, const Words &rest) {
  const std::string literal = asLiteral(text);
  const size_t start = operands.size();
  operands.resize(start + literal.size() / 4 + 1);
  for (size_t index = 0; index < literal.size(); ++index)
    operands[start + index / 4] |= Word{static_cast<uint8_t>(literal[index])} << (index % 4 * 8);
  operands.insert(operands.end(), rest.begin(), rest.end());
  return operands;
}

void Assembler::emit(Section section, spv::Op opcode, const Words &operands) {
  checkLimit(operands.size() + 1, maxInstructionWords, "words in one instruction");
  Words &words = sections[static_cast<size_t>(section)];
  words.push_back(static_cast<Word>(operands.size() + 1) << spv::WordCountShift | opcode);
  words.insert(words.end(), operands.begin(), operands.end());
}

Word Assembler::define(Section section, spv::Op opcode, Word type, Words operands) {
  const Word id = newId();
  operands.insert(operands.begin(), id);
  if (type) operands.insert(operands.begin(), type);
  emit(section, opcode, operands);
  return id;
}

Word Assembler::intern(spv::Op opcode, Word type, const Words &operands) {
  Words key = {opcode, type};
  key.insert(key.end(), operands.begin(), operands.end());
  Word &id = interned[std::move(key)];
  if (!id) id = define(Section::Declarations, opcode, type, operands);
  return id;
}

void Assembler::name(Word id, std::string_view hint) {
  if (!hint.empty()) emit(Section::Names, spv::OpName, withString({id}, hint.substr(0, maxNameBytes)));
}

void Assembler::nameMember(Word id, Word member, std::string_view hint) {
  if (!hint.empty()) emit(Section::Names, spv::OpMemberName, withString({id, member}, hint.substr(0, maxNameBytes)));
}

void Assembler::decorate(Word id, spv::Decoration decoration, Words operands) {
  operands.insert(operands.begin(), {id, decoration});
  emit(Section::Decorations, spv::OpDecorate, operands);
}

std::string Assembler::finish() const {
  checkLimit(nextId, maxIdBound, "ids");
  std::string bytes;
  const auto append = [&](const Words &words) {
    for (const Word word : words)
      for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(word >> shift);
  };
  append({spv::MagicNumber, version, /*generator*/ 0, nextId, /*schema*/ 0});
  for (const Words &section : sections) append(section);
  return bytes;
}

} // namespace unpoint::back::spirv
