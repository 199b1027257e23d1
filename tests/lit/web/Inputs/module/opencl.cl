__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void describe(global int *facts, image2d_t picture, image1d_buffer_t line, sampler_t how, local int *scratch) {
  scratch[0] = get_work_dim();
  barrier(CLK_LOCAL_MEM_FENCE);
  facts[0] = scratch[0];
  facts[1] = get_image_channel_order(picture) == CLK_RG;
  facts[2] = get_image_channel_data_type(picture) == CLK_FLOAT;
  facts[3] = read_imagef(picture, how, (float2)(1, 0.5f)).x;
  facts[4] = get_image_width(line);
  facts[5] = read_imagei(line, 4500).x;
  printf("%v2hld %.1v2hlf\n", (int2)(1, -2), (float2)(0.25f, 3));
}
