extern "C" __global__ void mix(unsigned *words, unsigned more) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  words[index] = 3 * words[index] + more;
}
