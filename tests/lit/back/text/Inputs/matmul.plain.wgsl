struct Params {
  n: u32,
}

@group(0) @binding(0) var<storage, read_write> c: array<f32>;
@group(0) @binding(1) var<storage, read> a: array<f32>;
@group(0) @binding(2) var<storage, read> b: array<f32>;
@group(0) @binding(3) var<uniform> params: Params;
var<workgroup> tile_a: array<array<f32, 16>, 16>;
var<workgroup> tile_b: array<array<f32, 16>, 16>;

@compute @workgroup_size(16, 16)
fn matmul(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) local: vec3u) {
  let x = local.x;
  let y = local.y;
  let column = id.x;
  let row = id.y;
  var sum = 0.0;
  for (var start = 0u; start < params.n; start += 16u) {
    tile_a[y][x] = a[row * params.n + start + x];
    tile_b[y][x] = b[(start + y) * params.n + column];
    workgroupBarrier();
    for (var k = 0u; k < 16u; k++) {
      sum += tile_a[y][k] * tile_b[k][x];
    }
    workgroupBarrier();
  }
  c[row * params.n + column] = sum;
}
