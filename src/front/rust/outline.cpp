#include "front/rust/outline.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace unpoint::front::rust {
namespace {

struct Token {
  StringRef text;
  Outline::Place place;
};

bool isWordCharacter(char c) { return isAlnum(c) || c == '_' || !isASCII(c); }

size_t lengthOfComment(StringRef text) {
  size_t at = 2;
  for (unsigned depth = 1; depth && at < text.size(); ++at) {
    const StringRef pair = text.substr(at, 2);
    if (pair != "/*" && pair != "*/") continue;
    depth = pair == "/*" ? depth + 1 : depth - 1;
    ++at;
  }
  return at;
}

size_t lengthOfQuoted(StringRef text) {
  size_t at = 1;
  while (at < text.size() && text[at] != text[0]) at += text[at] == '\\' ? 2 : 1;
  return at + 1;
}

size_t lengthOfToken(StringRef text) {
  if (text.starts_with("//")) return text.find('\n');
  if (text.starts_with("/*")) return lengthOfComment(text);
  if (text.starts_with('"')) return lengthOfQuoted(text);
  if (text.starts_with('\'')) {
    const size_t name = text.drop_front().take_while(isWordCharacter).size();
    return name && !text.substr(1 + name).starts_with('\'') ? 1 + name : lengthOfQuoted(text);
  }
  const StringRef word = text.take_while(isWordCharacter);
  if (!is_contained({"r", "br", "cr"}, word)) return std::max<size_t>(word.size(), 1);
  const StringRef hashes = text.substr(word.size()).take_while([](char c) { return c == '#'; });
  const size_t quote = word.size() + hashes.size();
  if (!text.substr(quote).starts_with('"'))
    return hashes.empty() ? quote : quote + text.substr(quote).take_while(isWordCharacter).size();
  return std::min(text.find('"' + hashes.str(), quote + 1), text.size()) + 1 + hashes.size();
}

std::vector<Token> tokensOf(StringRef text) {
  text.consume_front("\xEF\xBB\xBF");
  std::vector<Token> tokens;
  for (Outline::Place place = {1, 1}; !text.empty();) {
    const StringRef token = text.take_front(lengthOfToken(text));
    if (!isSpace(token[0]) && !token.starts_with("//") && !token.starts_with("/*")) tokens.push_back({token, place});
    for (const char c : token)
      place = c == '\n' ? Outline::Place(place.first + 1, 1) : Outline::Place(place.first, place.second + 1);
    text = text.drop_front(token.size());
  }
  return tokens;
}

/// What is known between one pair of brackets.
struct Level {
  std::vector<Outline::Span> *list = nullptr; ///< where the span goes when its bracket closes
  Outline::Span span;

  std::optional<Outline::Place> loop; ///< the start of one whose body is yet to come
  StringRef endOfPattern;             ///< braces before this token are a pattern's
  unsigned blocksInHead = 0;          ///< those that come before the body

  void noteInHead(const Token &token) {
    if (is_contained({"loop", "while", "for"}, token.text)) {
      loop = token.place;
      endOfPattern = token.text == "for" ? "in" : "";
      blocksInHead = 0;
    }
    if (token.text == ";") loop.reset();
    if (token.text == "let") endOfPattern = "=";
    if (token.text == endOfPattern) endOfPattern = "";
    if (is_contained({"unsafe", "const", "match", "if", "else"}, token.text)) ++blocksInHead;
  }

  bool opensBody(StringRef before) {
    const bool needsOperand = before.size() == 1 && StringRef("&|+-*/%^=<").contains(before.front());
    if (!loop || !endOfPattern.empty() || before == "while" || before == "in" || needsOperand) return false;
    if (!blocksInHead) return true;
    --blocksInHead;
    return false;
  }
};

} // namespace

Outline outlineOf(StringRef text) {
  const std::vector<Token> tokens = tokensOf(text);
  Outline outline = {.isEmpty = tokens.empty()};
  std::vector<Level> levels(1);
  for (const auto [index, token] : enumerate(tokens)) {
    const auto before = [&, index = index](size_t distance) {
      return index < distance ? Token{} : tokens[index - distance];
    };
    if (is_contained({")", "]", "}"}, token.text) && levels.size() > 1) {
      levels.back().span.last = token.place;
      if (levels.back().list) levels.back().list->push_back(levels.back().span);
      levels.pop_back();
    } else if (!is_contained({"(", "[", "{"}, token.text)) {
      const bool opensNothing = (token.text == "if" && before(1).text == "else") ||
                                (token.text == "const" && is_contained({"*", "raw"}, before(1).text));
      if (!opensNothing) levels.back().noteInHead(token);
    } else if (before(3).text == "macro_rules") {
      levels.push_back({&outline.definitions, {token.place, {}, before(1).text.str()}});
    } else if (before(1).text == "!" && !before(2).text.empty() && isWordCharacter(before(2).text[0]) &&
               !is_contained({"if", "while", "match", "return"}, before(2).text)) {
      levels.push_back({&outline.invocations, {before(2).place, {}, before(2).text.str()}});
    } else if (token.text == "{" && levels.back().opensBody(before(1).text)) {
      levels.push_back({&outline.loops, {*std::exchange(levels.back().loop, std::nullopt)}});
    } else {
      levels.emplace_back();
    }
  }
  return outline;
}

} // namespace unpoint::front::rust
