#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace unpoint::shader {

struct Token {
  enum class Kind : uint8_t { Word, Number, String, Label, Symbol, EndOfLine, EndOfFile };

  Kind kind = Kind::EndOfFile;
  std::string_view text; ///< as written; a label's starts with its sigil
  std::string name;      ///< what a word or string says, or a label's hint
  uint32_t line = 0;
  uint32_t column = 0;
};

struct SyntaxError {
  uint32_t line;
  uint32_t column;
  std::string message;
};

[[noreturn]] inline void failAt(const Token &token, std::string message) {
  throw SyntaxError{token.line, token.column, std::move(message)};
}

/// Splits `.sir` text into tokens, one ahead of its reader. Throws `SyntaxError`.
class Lexer {
public:
  explicit Lexer(std::string_view source);

  const Token &peek() const { return ahead; }
  Token take();
  /// Takes the next token if it is spelled so.
  bool accept(std::string_view text);
  void expect(std::string_view text);
  Token expect(Token::Kind kind, std::string_view what);
  [[noreturn]] void failExpecting(std::string_view what) const;
  void skipLineEnds();

private:
  void scan();
  Token::Kind scanRest(char first);
  void scanLabel();
  void scanString();
  char current() const { return offset < source.size() ? source[offset] : '\0'; }
  std::string_view scanWhile(bool (*belongs)(char));

  std::string_view source;
  size_t offset = 0;
  size_t lineStart = 0;
  uint32_t line = 1;
  Token ahead;
};

} // namespace unpoint::shader
