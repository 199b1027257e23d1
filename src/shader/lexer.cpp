#include "shader/lexer.h"

#include "core/text.h"
#include "shader/spelling.h"

#include <charconv>

namespace unpoint::shader {

using namespace spelling;

Lexer::Lexer(std::string_view source) : source(source) {
  constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
  if (source.starts_with(byteOrderMark)) offset = lineStart = byteOrderMark.size();
  scan();
}

Token Lexer::take() {
  Token token = std::move(ahead);
  scan();
  return token;
}

bool Lexer::accept(std::string_view text) {
  if (ahead.text != text) return false;
  scan();
  return true;
}

void Lexer::expect(std::string_view text) {
  if (!accept(text)) failExpecting(concat('\'', text, '\''));
}

Token Lexer::expect(Token::Kind kind, std::string_view what) {
  if (ahead.kind != kind) failExpecting(what);
  return take();
}

void Lexer::failExpecting(std::string_view what) const { failAt(ahead, concat("expected ", what)); }

void Lexer::skipLineEnds() {
  while (ahead.kind == Token::Kind::EndOfLine) scan();
}

std::string_view Lexer::scanWhile(bool (*belongs)(char)) {
  const size_t start = offset;
  while (offset < source.size() && belongs(source[offset])) ++offset;
  return source.substr(start, offset - start);
}

void Lexer::scan() {
  scanWhile([](char c) { return c == ' ' || c == '\t' || c == '\r'; });
  if (current() == ';') scanWhile([](char c) { return c != '\n'; });
  const size_t start = offset;
  ahead = {.line = line, .column = static_cast<uint32_t>(start - lineStart + 1)};
  if (offset < source.size()) ahead.kind = scanRest(source[offset++]);
  ahead.text = source.substr(start, offset - start);
}

Token::Kind Lexer::scanRest(char first) {
  if (first == '\n') {
    ++line;
    lineStart = offset;
    return Token::Kind::EndOfLine;
  }
  if (first == '"') {
    scanString();
    return Token::Kind::String;
  }
  if (first == '%' || first == '@' || first == '$') {
    scanLabel();
    return Token::Kind::Label;
  }
  if (isDigit(first) || first == '-') {
    scanWhile([](char c) { return continuesWord(c) || c == '+' || c == '-'; });
    return Token::Kind::Number;
  }
  if (!startsWord(first)) return Token::Kind::Symbol;
  ahead.name = concat(first, scanWhile(continuesWord));
  return Token::Kind::Word;
}

void Lexer::scanLabel() {
  if (current() == '"') {
    ++offset;
    scanString();
  } else if (startsWord(current())) {
    ahead.name = scanWhile(continuesWord);
  } else if (scanWhile(isDigit).empty()) {
    failExpecting("a name");
  }
  if (current() != '#') return;
  ++offset;
  scanWhile(isDigit);
}

void Lexer::scanString() {
  while (true) {
    ahead.name += scanWhile([](char c) { return c != '"' && c != '\\' && c != '\n'; });
    if (current() != '\\') break;
    const std::string_view digits = source.substr(offset + 1, 2);
    uint8_t byte = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16).ptr - digits.data() != 2)
      failExpecting("two hexadecimal digits after '\\'");
    ahead.name += static_cast<char>(byte);
    offset += 3;
  }
  if (current() != '"') failExpecting("a closing quote");
  ++offset;
}

} // namespace unpoint::shader
