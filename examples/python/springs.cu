// A string of beads, with fixed ends, on springs that stiffen as they stretch.
#define BEAD (blockIdx.x * blockDim.x + threadIdx.x)

__device__ float pull(float stretch, float stiffness) { return stiffness * (stretch + stretch * stretch * stretch); }

__global__ void accelerate(float *speeds, const float *heights, unsigned beads, float stiffness, float damping,
                           float dt) {
  const unsigned i = BEAD;
  const float left = i > 0 ? heights[i - 1] : 0, right = i + 1 < beads ? heights[i + 1] : 0;
  speeds[i] += dt * (pull(left - heights[i], stiffness) + pull(right - heights[i], stiffness) - damping * speeds[i]);
}

__global__ void move(float *heights, const float *speeds, float dt) { heights[BEAD] += dt * speeds[BEAD]; }

__global__ void measure(float *loss, const float *heights) { atomicAdd(loss, heights[BEAD] * heights[BEAD]); }
