#pragma once

#include "back/text/spelling.h"

namespace unpoint::back::text {

/// WGSL took these names from GLSL.
constexpr NamedOperation commonSubgroupOperations[] = {
    {Op::SubgroupElect, "subgroupElect"},
    {Op::SubgroupBallot, "subgroupBallot"},
    {Op::SubgroupAll, "subgroupAll"},
    {Op::SubgroupAny, "subgroupAny"},
    {Op::SubgroupFirst, "subgroupBroadcastFirst"},
    {Op::SubgroupShuffle, "subgroupShuffle"},
    {Op::SubgroupAdd, "subgroupAdd"},
    {Op::SubgroupMul, "subgroupMul"},
    {Op::SubgroupUMin, "subgroupMin"},
    {Op::SubgroupUMax, "subgroupMax"},
    {Op::SubgroupSMin, "subgroupMin"},
    {Op::SubgroupSMax, "subgroupMax"},
    {Op::SubgroupAnd, "subgroupAnd"},
    {Op::SubgroupOr, "subgroupOr"},
    {Op::SubgroupXor, "subgroupXor"},
    {Op::SubgroupFAdd, "subgroupAdd"},
    {Op::SubgroupFMul, "subgroupMul"},
    {Op::SubgroupFMin, "subgroupMin"},
    {Op::SubgroupFMax, "subgroupMax"},
    {Op::SubgroupPrefixAdd, "subgroupExclusiveAdd"},
    {Op::SubgroupPrefixMul, "subgroupExclusiveMul"},
    {Op::SubgroupPrefixFAdd, "subgroupExclusiveAdd"},
    {Op::SubgroupPrefixFMul, "subgroupExclusiveMul"},
};

} // namespace unpoint::back::text
