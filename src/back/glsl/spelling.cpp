#include "back/glsl/spelling.h"

#include "back/text/subgroups.h"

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
    "textureLod textureQuery textureSize";

} // namespace

const text::Spelling spelling = {
    .reserved = {.words = reservedWords, .typeStems = typeStems, .prefixes = prefixes, .hasMacros = true},
    .floatFromBits = "uintBitsToFloat",
    .bitsFromFloat = "floatBitsToUint",
    .inputs = {"gl_GlobalInvocationID", "gl_LocalInvocationID", "gl_WorkGroupID", "gl_NumWorkGroups", "gl_SubgroupSize",
               "gl_SubgroupInvocationID", "gl_SubgroupID", "gl_NumSubgroups"},
    .operations = operations,
    .subgroupOperations = text::commonSubgroupOperations,
    .folding = {.preciseNeedsName = true},
};

} // namespace unpoint::back::glsl
