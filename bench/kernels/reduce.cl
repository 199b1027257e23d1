// Each workgroup sums its share of the numbers, then folds its invocations' sums in halves. `group` is its size.
kernel void reduce(global float *sums, global const float4 *numbers, uint count, uint group) {
  local float partial[256];
  const size_t me = get_local_id(0);

  float4 sum = 0;
  for (size_t i = get_global_id(0); i < count; i += get_global_size(0)) sum += numbers[i];
  partial[me] = (sum.x + sum.y) + (sum.z + sum.w);

  for (size_t reach = group / 2; reach > 0; reach /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < reach) partial[me] += partial[me + reach];
  }
  if (me == 0) sums[get_group_id(0)] = partial[0];
}
