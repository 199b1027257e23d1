#include "core/textures.h"
#include "formats/texels.h"
#include "runtime/host_data.h"

#include <gtest/gtest.h>

#include <cstring>
#include <random>

namespace unpoint {
namespace {

using Number = TexelFormat::Number;

TEST(Samplers, WordsThatUnpackAlsoPackAgain) {
  std::mt19937 random(1);
  size_t valid = 0;
  for (int round = 0; round < 10000; ++round) {
    SamplerWords words = packSampler({});
    words[0] = random() >> 7;
    const std::optional<SamplerState> state = unpackSampler(words);
    valid += state.has_value();
    EXPECT_TRUE(!state || packSampler(*state) == words);
  }
  EXPECT_GT(valid, 100U);
}

TEST(Samplers, LaterModesWin) {
  using enum SamplerState::Address;
  const SamplerState state = parseSampler("linear,repeat,border_y,nearest,minify_linear,anisotropy=4,max_level=2.5");
  EXPECT_EQ(state, (SamplerState{.address = {Repeat, Border, Repeat},
                                 .minify = SamplerState::Filter::Linear,
                                 .anisotropy = 4,
                                 .maxLevel = 2.5}));
  for (const char *wrong : {"", "linear,", "anisotropy=17", "anisotropy=", "max_level=nan", "repeat_w"})
    EXPECT_THROW(parseSampler(wrong), std::invalid_argument) << wrong;
}

TEST(Texels, IntegersBecomeFractionsAndGainAnAlpha) {
  const formats::Array array{{.number = {Field::Kind::Unsigned, 2}, .shape = {1, 1, 3}}, {0, 0, 255, 255, 0, 0}};
  const formats::Texture texture = formats::toTexture(array, {.kind = TexelKind::Float});
  ASSERT_EQ(nameOf(texture.layout.format), "rgba32float");
  std::array<float, 4> texel{};
  std::memcpy(texel.data(), texture.bytes.data(), sizeof texel);
  EXPECT_EQ(texel, (std::array<float, 4>{0, 1, 0, 1}));
  EXPECT_THROW(formats::toTexture(array, {.format = TexelFormat{4, 8, Number::Unsigned}}), RunError);
}

class Binding2d : public testing::Test {
protected:
  Binding2d() {
    entry.arguments = {{.name = "t", .form = TextureArgument()}, {.name = "s", .form = SamplerArgument()}};
    entry.placements = {{TexturePlacement{{.kind = TexelKind::Float}}, Binding{0, 0}},
                        {SamplerPlacement(), Binding{0, 1}}};
    launch.arguments = {Bytes(8 + 2 + 1), {}};
    launch.textures[0] = {.format = {1, 8, Number::Unorm}, .size = {4, 2, 1}, .levels = 3};
    setSampler("linear");
  }

  void setSampler(std::string_view modes) {
    launch.arguments[1].resize(sizeof(SamplerWords));
    std::memcpy(launch.arguments[1].data(), packSampler(parseSampler(modes)).data(), sizeof(SamplerWords));
  }
  TextureLayout layout() const { return runtime::layoutOf(entry, launch, 0); }
  SamplerState state() const { return runtime::stateOf(entry, launch, 1); }

  EntryPoint entry;
  Launch launch;
};

TEST_F(Binding2d, TakesEveryLevel) {
  EXPECT_EQ(layout().levels, 3U);
  EXPECT_EQ(state().magnify, SamplerState::Filter::Linear);
}

TEST_F(Binding2d, RefusesALayoutThatDoesNotSuit) {
  const TextureLayout sound = launch.textures[0];
  for (void (*spoil)(TextureLayout &) : {
           +[](TextureLayout &layout) { layout.levels = 2; },
           +[](TextureLayout &layout) { layout.levels = 40; },
           +[](TextureLayout &layout) { layout.layers = 2; },
           +[](TextureLayout &layout) { layout.size[2] = 2; },
           +[](TextureLayout &layout) { layout.format.number = Number::Signed; },
       }) {
    spoil(launch.textures[0] = sound);
    EXPECT_THROW(layout(), RunError);
  }
}

TEST_F(Binding2d, RefusesModesThatABoundSamplerCannotHave) {
  for (const char *modes : {"pixels", "less"}) {
    setSampler(modes);
    EXPECT_THROW(state(), RunError) << modes;
  }
}

} // namespace
} // namespace unpoint
