#include "front/air/built_ins.h"

#include "front/air/intrinsics.h"

using namespace llvm;

namespace unpoint::front::air {
namespace {

constexpr BuiltIn builtIns[] = {
    {"thread_position_in_grid", "unpoint_global_id", true},
    {"thread_position_in_threadgroup", "unpoint_local_id", true},
    {"threadgroup_position_in_grid", "unpoint_group_id", true},
    {"threadgroups_per_grid", "unpoint_group_count", true},
    {"threads_per_grid", "unpoint_global_size", true},
    {"threads_per_threadgroup", "unpoint_group_size", true},
    {"dispatch_threads_per_threadgroup", "unpoint_full_group_size", true},
    {"thread_index_in_threadgroup", "unpoint_local_index"},
    {"thread_index_in_simdgroup", "unpoint_subgroup_lane"},
    {"simdgroup_index_in_threadgroup", "unpoint_subgroup_id"},
    {"threads_per_simdgroup", "unpoint_subgroup_size"},
    {"thread_execution_width", "unpoint_subgroup_size"},
    {"simdgroups_per_threadgroup", "unpoint_subgroup_count"},
    {"dispatch_simdgroups_per_threadgroup", "unpoint_metal_full_simd_count"},
    {"thread_index_in_quadgroup", "unpoint_metal_quad_lane"},
    {"quadgroup_index_in_threadgroup", "unpoint_metal_quad_id"},
    {"quadgroups_per_threadgroup", "unpoint_metal_quad_count"},
    {"dispatch_quadgroups_per_threadgroup", "unpoint_metal_full_quad_count"},
};

} // namespace

const BuiltIn *findBuiltIn(StringRef kind, const Type &type) {
  for (const BuiltIn &builtIn : builtIns)
    if (builtIn.kind == kind && type.isIntOrIntVectorTy() && !type.isScalableTy() &&
        (builtIn.hasDimensions || !type.isVectorTy()))
      return &builtIn;
  return nullptr;
}

Value *readBuiltIn(IRBuilderBase &builder, const BuiltIn &builtIn, Type *type) {
  return buildLanes(builder, type, [&](unsigned dimension) {
    SmallVector<Value *, 1> arguments;
    if (builtIn.hasDimensions) arguments.push_back(builder.getInt32(dimension));
    return builder.CreateZExtOrTrunc(callSymbol(builder, builtIn.symbol, builder.getInt32Ty(), arguments),
                                     type->getScalarType());
  });
}

} // namespace unpoint::front::air
