#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace unpoint::back::text {

/// What a language keeps for itself. Each list is of words with spaces between them.
struct ReservedWords {
  std::string_view words;
  std::string_view typeStems; ///< also reserved with a size after them, as in `vec3`, `vec3f` or `float4x4`
  std::string_view prefixes;
  bool hasMacros = false; ///< so any name in capitals may be taken
};

/// Turns hints into identifiers that are legal, and that hide no other name in scope.
class Names {
public:
  /// Every function that a back end adds starts with this, and no other name does.
  static constexpr std::string_view helperPrefix = "unpoint_";

  explicit Names(const ReservedWords &reserved);

  /// `fallback` serves if nothing of the hint can be used. Without one, such names are numbered.
  std::string claim(std::string_view hint, std::string_view fallback = {});

  /// Names claimed while one of these lives are free again afterwards.
  class Scope {
  public:
    explicit Scope(Names &names) : names(names), start(names.claims.size()) {}
    Scope(const Scope &) = delete;
    Scope &operator=(const Scope &) = delete;
    ~Scope();

  private:
    Names &names;
    size_t start;
  };

  /// Starts numbering from 1 again, for a new function.
  void restartNumbering() { temporaries = 0; }

  /// A list of distinct legal names for the members of a struct, which hide nothing.
  std::vector<std::string> members(const std::vector<std::string> &hints) const;

private:
  using WordSet = std::unordered_set<std::string_view>;
  struct Claim {
    std::string name;
    std::string stem;
  };

  std::string legalize(std::string_view hint) const;
  bool isReserved(std::string_view name) const;

  WordSet words;
  WordSet typeStems;
  WordSet prefixes;
  bool hasMacros;
  std::unordered_set<std::string> taken;
  std::unordered_map<std::string, uint32_t> claimsOfStem;
  std::vector<Claim> claims;
  uint32_t temporaries = 0;
};

} // namespace unpoint::back::text
