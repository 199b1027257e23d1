#include "back/wgsl/spelling.h"

#include "back/text/subgroups.h"

namespace unpoint::back::wgsl {
namespace {

constexpr text::NamedOperation operations[] = {
    {Op::Conceal, "unpoint_conceal",
     "fn unpoint_conceal(a: f32, zero: u32) -> f32 { return bitcast<f32>(bitcast<u32>(a) + zero); }"},
    {Op::UMulHigh, "unpoint_multiply_high", R"(fn unpoint_multiply_high(a: u32, b: u32) -> u32 {
  let low = (a & 0xffffu) * (b & 0xffffu);
  let first = (a >> 16u) * (b & 0xffffu) + (low >> 16u);
  let second = (a & 0xffffu) * (b >> 16u) + (first & 0xffffu);
  return (a >> 16u) * (b >> 16u) + (first >> 16u) + (second >> 16u);
})"},
    {Op::FromHalf, "unpoint_from_half", "fn unpoint_from_half(bits: u32) -> f32 { return unpack2x16float(bits).x; }"},
    {Op::ToHalf, "unpoint_to_half", "fn unpoint_to_half(a: f32) -> u32 { return pack2x16float(vec2f(a, 0.0)); }"},
    {Op::UDot4, "dot4U8Packed"},
    {.op = Op::SDot4, .name = "dot4I8Packed", .givesSigned = true},
    {Op::BitCount, "countOneBits"},
    {Op::BitReverse, "reverseBits"},
    {Op::HighestBit, "firstLeadingBit"},
    {Op::LowestBit, "firstTrailingBit"},
    {Op::RoundEven, "round"},
    {Op::InverseSqrt, "inverseSqrt"},
    {Op::DerivativeX, "dpdx"},
    {Op::DerivativeY, "dpdy"},
    {Op::FineDerivativeX, "dpdxFine"},
    {Op::FineDerivativeY, "dpdyFine"},
    {Op::CoarseDerivativeX, "dpdxCoarse"},
    {Op::CoarseDerivativeY, "dpdyCoarse"},
};

// A program may hide a predeclared name, so of those only the ones that the output uses are listed.
constexpr std::string_view reservedWords =
    // Keywords.
    "alias break case const const_assert continue continuing default diagnostic discard else enable false fn for if "
    "let loop override requires return struct switch true var while "
    // Reserved words.
    "NULL Self abstract active alignas alignof as asm asm_fragment async attribute auto await become binding_array "
    "cast "
    "catch class co_await co_return co_yield coherent column_major common compile compile_fragment concept const_cast "
    "consteval constexpr constinit crate debugger decltype delete demote demote_to_helper do dynamic_cast enum "
    "explicit "
    "export extends extern external fallthrough filter final finally friend from fxgroup get goto groupshared highp "
    "impl implements import inline instanceof interface layout lowp macro macro_rules match mediump meta mod module "
    "move mut mutable namespace new nil noexcept noinline nointerpolation non_coherent noncoherent noperspective null "
    "nullptr of operator package packoffset partition pass patch pixelfragment precise precision premerge priv "
    "protected pub public readonly ref regardless register reinterpret_cast require resource restrict self set shared "
    "sizeof smooth snorm static static_assert static_cast std subroutine super target template this thread_local throw "
    "trait try type typedef typeid typename typeof union unless unorm unsafe unsized use using varying virtual "
    "volatile "
    "wgsl where with writeonly yield "
    // Types and enumerants.
    "array atomic bool f16 f32 f64 i32 i64 u32 u64 ptr sampler function private workgroup uniform storage read write "
    "read_write "
    // Functions.
    "abs acos arrayLength asin atan atan2 atomicAdd atomicAnd atomicCompareExchangeWeak atomicExchange atomicLoad "
    "atomicMax atomicMin atomicOr atomicStore atomicSub atomicXor bitcast ceil cos cosh countOneBits dot4I8Packed "
    "dot4U8Packed exp exp2 "
    "firstLeadingBit firstTrailingBit floor fma inverseSqrt log log2 max min pack2x16float pow reverseBits round "
    "select sin sinh "
    "sqrt "
    "storageBarrier tan tanh trunc unpack2x16float workgroupBarrier workgroupUniformLoad "
    "subgroupAdd subgroupAll subgroupAnd subgroupAny subgroupBallot subgroupBroadcastFirst subgroupElect "
    "subgroupExclusiveAdd subgroupExclusiveMul subgroupMax subgroupMin subgroupMul subgroupOr subgroupShuffle "
    "subgroupXor "
    // The built-in inputs.
    "global_id local_id group_id group_count subgroup_size subgroup_lane subgroup_id subgroup_count";

constexpr std::string_view prefixes =
    "dpdx dpdy sampler_comparison texture_2d texture_3d texture_cube texture_depth texture_storage textureBarrier "
    "textureDimensions textureGather textureLoad textureNum textureSample textureStore r32 rg32 rgba8 rgba16 rgba32";

} // namespace

const text::Spelling spelling = {
    .reserved = {.words = reservedWords, .typeStems = "vec mat", .prefixes = prefixes},
    .unsignedType = "u32",
    .signedType = "i32",
    .floatType = "f32",
    .floatFromBits = "bitcast<f32>",
    .bitsFromFloat = "bitcast<u32>",
    .opaque = "fn unpoint_opaque(bits: u32) -> u32 { return bits; }",
    .zeroHead = "fn unpoint_zero(n: u32) -> u32",
    .operations = operations,
    .subgroupOperations = text::commonSubgroupOperations,
    .bracketsConditions = false,
    .casesFallThrough = false,
    .shiftCountIsUnsigned = true,
    .loopWithBreak = "loop",
    // A `loop` with no way out is refused.
    .endlessLoop = "while true",
};

} // namespace unpoint::back::wgsl
