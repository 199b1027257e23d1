// A sampler's state as words and as text.
#include "core/text.h"
#include "core/textures.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <stdexcept>

namespace unpoint {
namespace {

using State = SamplerState;

/// Some bits of the first word. <unpoint/texture.h> has the same layout.
struct BitField {
  uint32_t shift, width;

  template <class Value> constexpr uint32_t holding(Value value) const { return static_cast<uint32_t>(value) << shift; }
  constexpr uint32_t mask() const { return holding((1U << width) - 1); }
  template <class Value> constexpr Value in(uint32_t word) const {
    return static_cast<Value>((word & mask()) >> shift);
  }
};

constexpr std::array<BitField, 3> address = {{{0, 3}, {3, 3}, {6, 3}}};
constexpr BitField magnify{9, 1}, minify{10, 1}, filters{9, 2}, mipmap{11, 2}, pixels{13, 1}, compare{14, 4},
    border{18, 2}, anisotropy{20, 4};
constexpr uint32_t maxAnisotropy = 16;

struct Mode {
  std::string_view name;
  BitField field;
  uint32_t value;
};

constexpr Mode knownModes[] = {
    {"nearest", filters, 0},      {"linear", filters, 3},        {"magnify_linear", magnify, 1},
    {"minify_linear", minify, 1}, {"mipmap_nearest", mipmap, 1}, {"mipmap_linear", mipmap, 2},
    {"normalized", pixels, 0},    {"pixels", pixels, 1},         {"transparent", border, 0},
    {"black", border, 1},         {"white", border, 2},          {"never", compare, 1},
    {"less", compare, 2},         {"equal", compare, 3},         {"less_equal", compare, 4},
    {"greater", compare, 5},      {"not_equal", compare, 6},     {"greater_equal", compare, 7},
    {"always", compare, 8},
};
constexpr std::string_view addressNames[] = {"edge", "repeat", "mirror", "border"};

[[noreturn]] void unknownMode(std::string_view word) {
  std::string known;
  for (const Mode &mode : knownModes) known += concat(mode.name, ", ");
  for (const std::string_view name : addressNames) known += concat(name, "[_x|_y|_z], ");
  throw std::invalid_argument(
      concat("unknown sampler mode '", word, "': expected ", known, "anisotropy=N, min_level=N or max_level=N"));
}

/// Whether the word is `key=NUMBER`.
template <class Number> bool readSetting(std::string_view word, std::string_view key, Number &number) {
  if (!word.starts_with(concat(key, '='))) return false;
  const char *end = word.data() + word.size();
  const auto [stop, error] = std::from_chars(word.data() + key.size() + 1, end, number);
  if (error != std::errc() || stop != end) throw std::invalid_argument(concat('\'', word, "' needs a number"));
  return true;
}

uint32_t withMode(uint32_t word, std::string_view name) {
  const auto with = [&](BitField field, size_t value) { return word = (word & ~field.mask()) | field.holding(value); };
  if (const Mode *mode = std::ranges::find(knownModes, name, &Mode::name); mode != std::end(knownModes))
    return with(mode->field, mode->value);
  for (size_t value = 0; value < std::size(addressNames); ++value) {
    const bool isForAll = name == addressNames[value];
    for (size_t axis = 0; axis < address.size(); ++axis) {
      if (isForAll) with(address[axis], value);
      if (name == concat(addressNames[value], '_', "xyz"[axis])) return with(address[axis], value);
    }
    if (isForAll) return word;
  }
  unknownMode(name);
}

} // namespace

SamplerWords packSampler(const SamplerState &state) {
  uint32_t word = magnify.holding(state.magnify) | minify.holding(state.minify) | mipmap.holding(state.mipmap) |
                  pixels.holding(state.inPixels) | compare.holding(state.compare) | border.holding(state.border) |
                  anisotropy.holding(state.anisotropy - 1);
  for (size_t axis = 0; axis < address.size(); ++axis) word |= address[axis].holding(state.address[axis]);
  return {word, std::bit_cast<uint32_t>(state.minLevel), std::bit_cast<uint32_t>(state.maxLevel)};
}

std::optional<SamplerState> unpackSampler(const SamplerWords &words) {
  const uint32_t word = words[0];
  State state{.magnify = magnify.in<State::Filter>(word),
              .minify = minify.in<State::Filter>(word),
              .mipmap = mipmap.in<State::Mipmap>(word),
              .inPixels = pixels.in<bool>(word),
              .compare = compare.in<State::Compare>(word),
              .border = border.in<State::Border>(word),
              .anisotropy = anisotropy.in<uint32_t>(word) + 1,
              .minLevel = std::bit_cast<float>(words[1]),
              .maxLevel = std::bit_cast<float>(words[2])};
  for (size_t axis = 0; axis < address.size(); ++axis) state.address[axis] = address[axis].in<State::Address>(word);
  const bool isInRange = std::ranges::max(state.address) <= State::Address::None &&
                         state.mipmap <= State::Mipmap::Linear && state.compare <= State::Compare::Always &&
                         state.border <= State::Border::White && 0 <= state.minLevel &&
                         state.minLevel <= state.maxLevel && packSampler(state) == words;
  return isInRange ? std::optional(state) : std::nullopt;
}

SamplerState parseSampler(std::string_view modes) {
  State settings;
  uint32_t word = 0;
  for (size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
    end = modes.find(',', start);
    const std::string_view name = modes.substr(start, end - start);
    if (!readSetting(name, "anisotropy", settings.anisotropy) && !readSetting(name, "min_level", settings.minLevel) &&
        !readSetting(name, "max_level", settings.maxLevel))
      word = withMode(word, name);
  }
  if (settings.anisotropy < 1 || settings.anisotropy > maxAnisotropy)
    throw std::invalid_argument(concat("anisotropy must be from 1 to ", maxAnisotropy));
  SamplerWords words = packSampler(settings);
  words[0] |= word;
  const std::optional<State> state = unpackSampler(words);
  if (!state) throw std::invalid_argument("min_level must be from 0 to max_level");
  return *state;
}

SamplerState portable(SamplerState state) {
  // Rounds to level 0, and still tells minifying from magnifying.
  constexpr float withinFirstLevel = 0.25;
  constexpr float pastLastLevel = 32;
  const float highest = state.mipmap == State::Mipmap::None ? withinFirstLevel : pastLastLevel;
  state.minLevel = std::min(state.minLevel, highest);
  state.maxLevel = std::min(state.maxLevel, highest);
  state.mipmap = std::max(state.mipmap, State::Mipmap::Nearest);
  std::ranges::replace(state.address, State::Address::None, State::Address::Edge);
  if (std::min(state.magnify, state.minify) != State::Filter::Linear || state.mipmap != State::Mipmap::Linear)
    state.anisotropy = 1;
  return state;
}

SamplerKind samplerKindOf(const SamplerState &state) {
  if (state.compare != State::Compare::None) return SamplerKind::Comparison;
  const bool mixes =
      std::max(state.magnify, state.minify) == State::Filter::Linear || state.mipmap == State::Mipmap::Linear;
  return mixes ? SamplerKind::Filtering : SamplerKind::NonFiltering;
}

} // namespace unpoint
