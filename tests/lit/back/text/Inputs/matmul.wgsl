struct Params {
  n: u32,
}

@group(0) @binding(0) var<storage, read_write> c: array<f32>;
@group(0) @binding(1) var<storage, read> a: array<f32>;
@group(0) @binding(2) var<storage, read> b: array<f32>;
@group(0) @binding(3) var<uniform> params: Params;
var<workgroup> tile_a: array<f32, 256>;
var<workgroup> tile_b: array<f32, 256>;

fn unpoint_zero(n: u32) -> u32 { return (((n * n) * (n * n)) & 12u) * 0x9e3779b9u; }
fn unpoint_conceal(a: f32, zero: u32) -> f32 { return bitcast<f32>(bitcast<u32>(a) + zero); }

@compute @workgroup_size(16, 16)
fn matmul(@builtin(global_invocation_id) global_id: vec3u,
          @builtin(local_invocation_id) local_id: vec3u,
          @builtin(workgroup_id) group_id: vec3u) {
  let zero = unpoint_zero(group_id.x);
  let x = local_id.x;
  let y = local_id.y;
  let column = global_id.x;
  let t1 = global_id.y * params.n;
  let t2 = t1 + x;
  let t3 = y << 4u;
  let t4 = t3 + x;
  var sum = bitcast<f32>(0u + zero);
  for (var start = 0u; start < params.n; start += 16u) {
    tile_a[t4] = a[start + t2];
    tile_b[t4] = b[(start | y) * params.n + column];
    workgroupBarrier();
    for (var k = 0u; k != 16u; k++) {
      sum = unpoint_conceal(sum + unpoint_conceal(tile_a[t3 + k] * tile_b[x + (k << 4u)], zero), zero);
    }
    workgroupBarrier();
  }
  c[t1 + column] = sum;
}
