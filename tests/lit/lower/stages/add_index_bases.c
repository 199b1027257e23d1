// Direct3D's indices leave out the draw's bases, so HLSL adds them from the parameter block.
// RUN: %all-targets %s %t hlsl
// DEFINE: %{compile} = %unpoint compile %s --verify-each --reflect -
// RUN: %{compile} -o %t.hlsl --entry indexed | FileCheck %s --check-prefix=ASKS
// RUN: FileCheck %s < %t.hlsl
// RUN: %{compile} -o %t.hlsl --entry unread | not grep index_bases
// RUN: %{compile} -o %t.wgsl --entry indexed --print-after add-index-bases 2>&1 | not grep -e index_bases_offset -e @params
#include <unpoint/gpu.h>
#include <unpoint/texture.h>

typedef struct {
  UNPOINT_POSITION unpoint_float4 at;
} Varyings;

// ASKS: "index_bases_offset": 0
// CHECK-DAG: {{vertex.*index_bases_0|index_bases_0.*vertex}}
// CHECK-DAG: {{instance.*index_bases_1|index_bases_1.*instance}}
UNPOINT_VERTEX Varyings indexed(UNPOINT_VERTEX_INDEX unsigned vertex, UNPOINT_INSTANCE_INDEX unsigned instance) {
  return (Varyings){{vertex, instance, 0, 1}};
}

UNPOINT_VERTEX Varyings unread(UNPOINT_VERTEX_INDEX unsigned vertex) { return (Varyings){{0, 0, 0, 1}}; }
