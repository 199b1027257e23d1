__global__ void saxpy(float *y, const float *x, float a) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] += a * x[i];
}
