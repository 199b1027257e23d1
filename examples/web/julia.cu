// A Julia set. unpoint-nvcc builds this file into a program, and julia.html shows its kernel in a browser.
#include <cstdio>
#include <vector>

constexpr int steps = 64, one = 1 << 12; // numbers are in fixed point

__global__ void julia(uchar4 *image, unsigned width, unsigned height, unsigned frame) {
  __shared__ uchar4 palette[steps + 1];
  for (int n = threadIdx.y * blockDim.x + threadIdx.x; n <= steps; n += blockDim.x * blockDim.y)
    palette[n] = n == steps ? make_uchar4(0, 0, 0, 255) : make_uchar4(min(6 * n, 255), n * n / 16, 96 - n, 255);
  __syncthreads();

  const int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column >= width || row >= height) return;
  const int scale = 2 * one / height, drift = abs(int(frame % 512) - 256);
  int x = (column - int(width / 2)) * scale, y = (row - int(height / 2)) * scale, n = 0;
  for (; n < steps && x * x + y * y < 4 * one * one; n++) {
    const int next = (x * x - y * y) / one - 3 * one / 4;
    y = 2 * x * y / one + 500 + drift;
    x = next;
  }
  image[row * width + column] = palette[n];
}

int main() {
  const unsigned width = 640, height = 384;
  std::vector<uchar4> pixels(width * height);
  uchar4 *image;
  cudaMalloc(&image, pixels.size() * sizeof *image);
  julia<<<dim3(width / 8, height / 8), dim3(8, 8)>>>(image, width, height, 0);
  cudaMemcpy(pixels.data(), image, pixels.size() * sizeof *image, cudaMemcpyDeviceToHost);
  if (const cudaError_t error = cudaGetLastError()) return fprintf(stderr, "%s\n", cudaGetErrorString(error)), 1;

  printf("P7\nWIDTH %u\nHEIGHT %u\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n", width, height);
  fwrite(pixels.data(), sizeof *image, pixels.size(), stdout);
}
