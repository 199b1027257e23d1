struct Params {
  a: f32,
}

@group(0) @binding(0) var<storage, read_write> y: array<f32>;
@group(0) @binding(1) var<storage, read> x: array<f32>;
@group(0) @binding(2) var<uniform> params: Params;

fn unpoint_zero(n: u32) -> u32 { return (((n * n) * (n * n)) & 12u) * 0x9e3779b9u; }
fn unpoint_conceal(a: f32, zero: u32) -> f32 { return bitcast<f32>(bitcast<u32>(a) + zero); }

@compute @workgroup_size(64)
fn saxpy(@builtin(global_invocation_id) global_id: vec3u, @builtin(workgroup_id) group_id: vec3u) {
  let zero = unpoint_zero(group_id.x);
  let i = global_id.x;
  if i >= arrayLength(&y) {
    return;
  }
  y[i] += unpoint_conceal(params.a * x[i], zero);
}
