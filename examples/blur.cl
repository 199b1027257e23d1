// Averages each pixel of a gray picture with its neighbours.
//
//   unpoint run examples/blur.cl --threads 640,480 --workgroup-size 8,8 --arg width=640 --arg height=480
//     --arg picture=picture.npy --arg blurred=zeros:1228800 --save blurred=blurred.png
kernel void blur(global float *blurred, global const float *picture, int width, int height) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height) return;
  float sum = 0;
  for (int dy = -1; dy <= 1; dy++)
    for (int dx = -1; dx <= 1; dx++) sum += picture[clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1)];
  blurred[y * width + x] = sum / 9;
}
