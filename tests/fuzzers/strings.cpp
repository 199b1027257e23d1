// The small parsers. The first byte chooses one, and the rest is its text.
#include "core/print_format.h"
#include "formats/numbers.h"
#include "front/air/types.h"
#include "fuzzer.h"

using namespace unpoint;

namespace {

void sampler(std::string_view text) try {
  const SamplerState state = parseSampler(text);
  assert(unpackSampler(packSampler(state)) == state);
} catch (const std::invalid_argument &error) {
  assert(*error.what());
}

void texelFormat(std::string_view text) {
  if (const std::optional<TexelFormat> format = formatNamed(text)) assert(nameOf(*format) == text);
}

void number(std::string_view text) {
  using enum Field::Kind;
  for (const Field field :
       {Field{Bool, 1}, {Signed, 1}, {Unsigned, 4}, {Signed, 8}, {Float, 2}, {Float, 4}, {Float, 8}}) {
    Bytes bytes(field.size), again(field.size);
    if (!formats::parseNumber(text, field, bytes)) continue;
    const std::string printed = formats::formatNumber(field, bytes);
    assert(formats::parseNumber(printed, field, again) && (bytes == again || printed.ends_with("nan")));
  }
}

void metalType(std::string_view text) {
  assert(front::air::fieldsOf(llvm::StringRef(text)).size() <= 16);
  front::air::textureTypeOf(text);
}

/// The format, a zero byte, and the words of the print buffer after its header.
void printed(std::string_view text) try {
  using enum PrintedValue::Kind;
  const auto [format, words] = llvm::StringRef(text).split('\0');
  const EntryPoint entry{{},
                         {.prints = {{format.str(), {{Integer, 4}, {Float, 8}, {String}, {Integer, 1, 3}}},
                                     {std::nullopt, {{String}, {Float, 4, 2}, {Integer, 8}}}}}};
  Bytes buffer(sizeof(PrintHeader), UINT8_MAX);
  llvm::append_range(buffer, words.bytes());
  decodePrints(entry, buffer);
} catch (const RunError &error) {
  assert(*error.what());
}

constexpr void (*parsers[])(std::string_view) = {sampler, texelFormat, number, metalType, printed};

} // namespace

void check(std::string_view input) {
  if (!input.empty()) parsers[static_cast<uint8_t>(input.front()) % std::size(parsers)](input.substr(1));
}
