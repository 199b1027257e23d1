#include "back/text/names.h"

#include "core/text.h"

#include <algorithm>

namespace unpoint::back::text {
namespace {

constexpr size_t longestName = 48;
constexpr std::string_view digits = "0123456789";

bool isLower(char c) { return c >= 'a' && c <= 'z'; }
bool isDigit(char c) { return c >= '0' && c <= '9'; }
bool isAlphanumeric(char c) { return isLower(c) || isDigit(c) || (c >= 'A' && c <= 'Z'); }

std::unordered_set<std::string_view> split(std::string_view list) {
  std::unordered_set<std::string_view> words;
  while (!list.empty()) {
    const std::string_view word = list.substr(0, list.find(' '));
    if (!word.empty()) words.insert(word);
    list.remove_prefix(std::min(word.size() + 1, list.size()));
  }
  return words;
}

/// Whether it is `3`, `4x4` or the like, perhaps with a letter for the scalar type.
bool isSize(std::string_view text) {
  if (!text.empty() && std::string_view("fhiu").find(text.back()) != std::string_view::npos) text.remove_suffix(1);
  return !text.empty() && std::ranges::all_of(text, [](char c) { return isDigit(c) || c == 'x'; }) &&
         isDigit(text.front()) && isDigit(text.back());
}

/// The first of `stem`, `stem_2`, `stem_3`... that is free, trying from number `from` on.
std::string firstFree(const std::string &stem, uint32_t from, const std::unordered_set<std::string> &taken) {
  for (uint32_t number = from;; ++number) {
    std::string name = number == 1 ? stem : concat(stem, stem.ends_with('_') ? "" : "_", number);
    if (!taken.contains(name)) return name;
  }
}

} // namespace

Names::Names(const ReservedWords &reserved)
    : words(split(reserved.words)), typeStems(split(reserved.typeStems)), prefixes(split(reserved.prefixes)),
      hasMacros(reserved.hasMacros) {
  prefixes.insert(helperPrefix);
}

Names::Scope::~Scope() {
  for (; names.claims.size() > start; names.claims.pop_back()) {
    names.taken.erase(names.claims.back().name);
    --names.claimsOfStem[names.claims.back().stem];
  }
}

std::string Names::claim(std::string_view hint, std::string_view fallback) {
  std::string stem = legalize(hint);
  if (stem.empty()) stem = fallback.empty() ? concat('t', ++temporaries) : legalize(fallback);
  std::string name = firstFree(stem, ++claimsOfStem[stem], taken);
  taken.insert(name);
  claims.push_back({name, std::move(stem)});
  return name;
}

std::vector<std::string> Names::members(const std::vector<std::string> &hints) const {
  std::vector<std::string> result;
  std::unordered_set<std::string> used;
  std::unordered_map<std::string, uint32_t> repeats;
  for (const std::string &hint : hints) {
    std::string stem = legalize(hint);
    if (stem.empty()) stem = concat('m', result.size());
    result.push_back(firstFree(stem, ++repeats[stem], used));
    used.insert(result.back());
  }
  return result;
}

// Underscores stand alone and inside the name, since every language reserves some use of doubled or leading ones.
std::string Names::legalize(std::string_view hint) const {
  std::string name;
  for (const char c : hint) {
    if (name.size() == longestName) break;
    if (isAlphanumeric(c))
      name += c;
    else if (!name.empty() && name.back() != '_')
      name += '_';
  }
  if (name.ends_with('_')) name.pop_back();
  if (name.find_first_not_of(digits) == std::string::npos) return {};

  // A number may be appended later, after an underscore.
  const std::string extended = name + '_';
  const auto startsName = [&](std::string_view prefix) { return extended.starts_with(prefix); };
  if (isDigit(name.front()) || std::ranges::any_of(prefixes, startsName)) name.insert(0, "v_");
  return isReserved(name) ? name + '_' : name;
}

bool Names::isReserved(std::string_view name) const {
  if (words.contains(name) || typeStems.contains(name)) return true;
  if (hasMacros && name.size() > 2 && std::ranges::none_of(name, isLower)) return true;
  for (size_t at = name.find_first_of(digits); at != std::string_view::npos; at = name.find_first_of(digits, at + 1))
    if (typeStems.contains(name.substr(0, at)) && isSize(name.substr(at))) return true;
  return false;
}

} // namespace unpoint::back::text
