__constant__ float weights[4];

__global__ void weigh(float *out, __bf16 gain) { out[threadIdx.x] = weights[threadIdx.x] * (float)gain; }
