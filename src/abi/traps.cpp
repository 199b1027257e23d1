#include "core/text.h"
#include "unpoint/runtime.h"

#include <charconv>
#include <utility>

namespace unpoint {
namespace {

/// None if no placeholder has this letter.
std::optional<std::string> spell(char letter, uint64_t bits) {
  const auto shortest = [](auto number) {
    std::array<char, 32> text;
    return std::string(text.begin(), std::to_chars(text.begin(), text.end(), number).ptr);
  };
  switch (letter) {
  case 'u': return shortest(bits);
  case 'i': return shortest(static_cast<int64_t>(bits));
  case 'f': return shortest(std::bit_cast<float>(static_cast<uint32_t>(bits)));
  case 'd': return shortest(std::bit_cast<double>(bits));
  default: return std::nullopt;
  }
}

/// A text that fills the words has been cut short.
std::string textIn(std::span<const uint32_t> words) {
  std::string text;
  for (const uint32_t word : words) {
    for (unsigned shift = 0; shift < 32; shift += 8) {
      const auto letter = static_cast<char>(word >> shift);
      if (!letter) return text;
      text += letter;
    }
  }
  return text + "...";
}

std::string fillIn(std::string_view pattern, const StatusRecord &record) {
  std::span<const uint32_t> words = record.values;
  std::string text;
  while (!pattern.empty()) {
    const bool isBraced = pattern.size() >= 3 && pattern[0] == '{' && pattern[2] == '}';
    const uint64_t bits = words.empty() ? 0 : words[0] | uint64_t{words[1]} << 32;
    if (isBraced && pattern[1] == 's') {
      text += textIn(std::exchange(words, {}));
      pattern.remove_prefix(3);
    } else if (const std::optional<std::string> value = isBraced ? spell(pattern[1], bits) : std::nullopt) {
      text += words.empty() ? "?" : *value;
      words = words.subspan(words.empty() ? 0 : 2);
      pattern.remove_prefix(3);
    } else {
      text += pattern.front();
      pattern.remove_prefix(pattern.starts_with("{{") ? 2 : 1);
    }
  }
  return text;
}

} // namespace

std::optional<Diagnostic> decodeTrap(const EntryPoint &entry, const StatusRecord &record) {
  if (record.site == 0) return std::nullopt;
  const TrapSite site =
      record.site <= entry.traps.size() ? entry.traps[record.site - 1] : TrapSite{"the status buffer was overwritten"};
  const uint32_t *id = record.globalId;
  const std::string who =
      entry.stage == Stage::Fragment ? "a fragment" : concat("invocation ", id[0], ',', id[1], ',', id[2]);
  Diagnostic trap{Severity::Error, site.position, concat(who, " trapped: ", fillIn(site.message, record))};
  if (!site.quote.empty()) trap.rendered = render(trap, "") + site.quote;
  return trap;
}

} // namespace unpoint
