#include "back/glsl/spelling.h"

#include "back/text/subgroups.h"

#include <algorithm>

namespace unpoint::back::glsl {
namespace {

constexpr text::NamedOperation operations[] = {
    {Op::UMulHigh, "unpoint_multiply_high", R"(uint unpoint_multiply_high(uint a, uint b) {
  uint high, low;
  umulExtended(a, b, high, low);
  return high;
})"},
    // `%` is undefined for negative operands.
    {Op::SRem, "unpoint_remainder", "int unpoint_remainder(int a, int b) { return a - a / b * b; }"},
    {.op = Op::BitCount, .name = "bitCount", .givesSigned = true},
    {Op::Conceal, "unpoint_conceal",
     "float unpoint_conceal(float a, uint zero) { return uintBitsToFloat(floatBitsToUint(a) + zero); }"},
    {Op::UDot4, "unpoint_dot_unsigned",
     R"(spirv_instruction(extensions = ["SPV_KHR_integer_dot_product"], capabilities = [6018, 6019], id = 4451)
uint unpoint_udot(uint a, uint b, spirv_literal int format);
uint unpoint_dot_unsigned(uint a, uint b) { return unpoint_udot(a, b, 0); })"},
    {Op::SDot4, "unpoint_dot",
     R"(spirv_instruction(extensions = ["SPV_KHR_integer_dot_product"], capabilities = [6018, 6019], id = 4450)
uint unpoint_sdot(uint a, uint b, spirv_literal int format);
uint unpoint_dot(uint a, uint b) { return unpoint_sdot(a, b, 0); })"},
    {Op::BitReverse, "bitfieldReverse"},
    {.op = Op::HighestBit, .name = "findMSB", .givesSigned = true},
    {.op = Op::LowestBit, .name = "findLSB", .givesSigned = true},
    {Op::FromHalf, "unpoint_from_half", "float unpoint_from_half(uint bits) { return unpackHalf2x16(bits).x; }"},
    {Op::ToHalf, "unpoint_to_half", "uint unpoint_to_half(float a) { return packHalf2x16(vec2(a, 0.0)); }"},
    {Op::Clock, "clock2x32ARB"},
    {Op::RoundEven, "roundEven"},
    {Op::InverseSqrt, "inversesqrt"},
    {Op::Atan2, "atan"},
    {Op::DerivativeX, "dFdx"},
    {Op::DerivativeY, "dFdy"},
    {Op::FineDerivativeX, "dFdxFine"},
    {Op::FineDerivativeY, "dFdyFine"},
    {Op::CoarseDerivativeX, "dFdxCoarse"},
    {Op::CoarseDerivativeY, "dFdyCoarse"},
};

constexpr std::string_view multiplyAdd = "float unpoint_multiply_add(float a, float b, float c) { return a * b + c; }";

constexpr text::NamedOperation esOperations[] = {
    {Op::Fma, "unpoint_multiply_add", multiplyAdd},
    {Op::MultiplyAdd, "unpoint_multiply_add", multiplyAdd},
    // The specification does not say which way a negative quotient is rounded.
    {Op::SDiv, "unpoint_divide", R"(int unpoint_divide(int a, int b) {
  uint size = (a < 0 ? 0u - uint(a) : uint(a)) / (b < 0 ? 0u - uint(b) : uint(b));
  return int((a ^ b) < 0 ? 0u - size : size);
})"},
    {Op::SRem, "unpoint_remainder", R"(int unpoint_remainder(int a, int b) {
  uint size = (a < 0 ? 0u - uint(a) : uint(a)) % (b < 0 ? 0u - uint(b) : uint(b));
  return int(a < 0 ? 0u - size : size);
})"},
};

/// These built-in functions give a `lowp` number, and whatever is computed from that alone would be `lowp` too.
constexpr text::NamedOperation es310Operations[] = {
    {Op::BitCount, "unpoint_bit_count",
     "uint unpoint_bit_count(uint a) { int count = bitCount(a); return uint(count); }"},
    {Op::HighestBit, "unpoint_highest_bit",
     "uint unpoint_highest_bit(uint a) { int at = findMSB(a); return uint(at); }"},
    {Op::LowestBit, "unpoint_lowest_bit", "uint unpoint_lowest_bit(uint a) { int at = findLSB(a); return uint(at); }"},
};

/// It has no functions on bits.
constexpr text::NamedOperation es300Operations[] = {
    {Op::UMulHigh, "unpoint_multiply_high", R"(uint unpoint_multiply_high(uint a, uint b) {
  uint first = (a >> 16u) * (b & 0xffffu) + (((a & 0xffffu) * (b & 0xffffu)) >> 16u);
  uint second = (a & 0xffffu) * (b >> 16u) + (first & 0xffffu);
  return (a >> 16u) * (b >> 16u) + (first >> 16u) + (second >> 16u);
})"},
    {Op::BitCount, "unpoint_bit_count", R"(uint unpoint_bit_count(uint a) {
  a -= (a >> 1u) & 0x55555555u;
  a = (a & 0x33333333u) + ((a >> 2u) & 0x33333333u);
  return (((a + (a >> 4u)) & 0x0f0f0f0fu) * 0x01010101u) >> 24u;
})"},
    {Op::BitReverse, "unpoint_reverse_bits", R"(uint unpoint_reverse_bits(uint a) {
  a = ((a >> 1u) & 0x55555555u) | ((a & 0x55555555u) << 1u);
  a = ((a >> 2u) & 0x33333333u) | ((a & 0x33333333u) << 2u);
  a = ((a >> 4u) & 0x0f0f0f0fu) | ((a & 0x0f0f0f0fu) << 4u);
  a = ((a >> 8u) & 0x00ff00ffu) | ((a & 0x00ff00ffu) << 8u);
  return (a >> 16u) | (a << 16u);
})"},
    {Op::HighestBit, "unpoint_highest_bit", R"(uint unpoint_highest_bit(uint a) {
  uint at = 0u;
  for (uint width = 16u; width != 0u; width >>= 1u) at += (a >> (at + width)) != 0u ? width : 0u;
  return a == 0u ? 0xffffffffu : at;
})"},
    // A power of two is exact as a float, whose exponent is then its position.
    {Op::LowestBit, "unpoint_lowest_bit", R"(uint unpoint_lowest_bit(uint a) {
  return a == 0u ? 0xffffffffu : (floatBitsToUint(float(a & (0u - a))) >> 23u) - 127u;
})"},
};

/// One table, in which the first to spell an operation counts.
template <size_t... Sizes> constexpr auto joined(const text::NamedOperation (&...tables)[Sizes]) {
  std::array<text::NamedOperation, (Sizes + ...)> all{};
  auto next = all.begin();
  ((next = std::ranges::copy(tables, next).out), ...);
  return all;
}

constexpr auto allOfEs310 = joined(es310Operations, esOperations, operations);
constexpr auto allOfEs300 = joined(es300Operations, esOperations, operations);

constexpr std::string_view reservedWords =
    // Keywords, with those of Vulkan and of common extensions.
    "atomic_uint attribute break buffer case centroid coherent const continue default demote devicecoherent discard do "
    "else false flat for highp if in inout invariant layout lowp mediump nonprivate nontemporal noperspective out "
    "patch "
    "precise precision queuefamilycoherent readonly restrict return sample shadercallcoherent shared smooth struct "
    "subgroupcoherent subroutine switch terminateInvocation true uniform varying void volatile while workgroupcoherent "
    "writeonly "
    // Reserved words.
    "active asm cast class common enum extern external filter fixed goto half inline input interface long namespace "
    "noinline output packed partition public resource short sizeof static superp template this typedef union unsigned "
    "using main "
    // Functions. The program's own may not have the name of one.
    "abs acos acosh all allInvocations allInvocationsEqual any anyInvocation asin asinh atan atanh atomicAdd atomicAnd "
    "atomicCompSwap atomicExchange atomicLoad atomicMax atomicMin atomicOr atomicStore atomicXor barrier bitCount "
    "bitfieldExtract bitfieldInsert bitfieldReverse ceil clamp controlBarrier cos cosh cross degrees determinant "
    "distance dot equal exp exp2 faceforward findLSB findMSB floatBitsToInt floatBitsToUint floor fma fract frexp "
    "ftransform fwidth greaterThan greaterThanEqual groupMemoryBarrier imulExtended intBitsToFloat inverse inversesqrt "
    "isinf isnan ldexp length lessThan lessThanEqual log log2 matrixCompMult max max3 memoryBarrier "
    "memoryBarrierBuffer "
    "memoryBarrierImage memoryBarrierShared mid3 min min3 mix mod modf noise1 noise2 noise3 noise4 normalize not "
    "notEqual outerProduct pack16 pack32 pack64 pow radians reflect refract round roundEven sign sin sinh smoothstep "
    "sqrt step tan tanh transpose trunc uaddCarry uintBitsToFloat umulExtended unpack8 unpack16 unpack32 usubBorrow "
    "absoluteDifference addSaturate average averageRounded countLeadingZeros countTrailingZeros subtractSaturate "
    "dFdx dFdy packDouble2x32 unpackDouble2x32 packHalf2x16 unpackHalf2x16 packSnorm2x16 packSnorm4x8 packUnorm2x16 "
    "packUnorm4x8 unpackSnorm2x16 unpackSnorm4x8 unpackUnorm2x16 unpackUnorm4x8 "
    "doubleBitsToInt64 doubleBitsToUint64 float16BitsToInt16 float16BitsToUint16 halfBitsToInt16 halfBitsToUint16 "
    "int16BitsToFloat16 int16BitsToHalf int64BitsToDouble uint16BitsToFloat16 uint16BitsToHalf uint64BitsToDouble "
    "packFloat2x16 packInt2x16 packInt2x32 packInt4x16 packUint2x16 packUint2x32 packUint4x16 unpackFloat2x16 "
    "unpackInt2x16 unpackInt2x32 unpackInt4x16 unpackUint2x16 unpackUint2x32 unpackUint4x16 "
    "EmitStreamVertex EmitVertex EndPrimitive EndStreamPrimitive fwidthCoarse fwidthFine memoryBarrierAtomicCounter "
    "row_major "
    // Types with a width.
    "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t float16_t float32_t float64_t";

constexpr std::string_view typeStems =
    "bool int uint float double vec bvec ivec uvec dvec hvec fvec mat dmat i8vec i16vec i32vec i64vec u8vec u16vec "
    "u32vec u64vec f16vec f32vec f64vec f16mat f32mat f64mat sampler texture";

constexpr std::string_view prefixes =
    "gl_ GL_ spirv_ coopMat coopmat dFd textureOffset sampler1 sampler2 sampler3 samplerB samplerC samplerS isampler "
    "usampler image1 "
    "image2 image3 "
    "imageB imageC iimage uimage texture1 texture2 texture3 textureB textureC itexture utexture subpassInput "
    "isubpassInput usubpassInput subgroupA subgroupB subgroupC subgroupE subgroupI subgroupM subgroupO subgroupP "
    "subgroupQ subgroupR subgroupS subgroupX imageLoad imageSize imageStore texelFetch textureGather textureGrad "
    "textureLod textureQuery textureSize textureProj textureSamples imageAtomic imageSamples atomicCounter "
    "interpolateAt "
    "shadow1D shadow2D webgl_";

constexpr text::Spelling spellingWith(std::span<const text::NamedOperation> named, bool hasPrecise) {
  return {
      .reserved = {.words = reservedWords, .typeStems = typeStems, .prefixes = prefixes, .hasMacros = true},
      .floatFromBits = "uintBitsToFloat",
      .bitsFromFloat = "floatBitsToUint",
      .inputs = {"gl_GlobalInvocationID", "gl_LocalInvocationID", "gl_WorkGroupID", "gl_NumWorkGroups",
                 "gl_SubgroupSize", "gl_SubgroupInvocationID", "gl_SubgroupID", "gl_NumSubgroups"},
      .operations = named,
      .subgroupOperations = text::commonSubgroupOperations,
      .folding = {.preciseNeedsName = hasPrecise},
  };
}

} // namespace

const text::Spelling spelling = spellingWith(operations, true);
const text::Spelling es310Spelling = spellingWith(allOfEs310, false);
const text::Spelling es300Spelling = spellingWith(allOfEs300, false);

} // namespace unpoint::back::glsl
