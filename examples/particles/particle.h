// What the kernels and the host agree on.
#pragma once

struct Particle {
  float x, y; ///< in a box from 0 to 1
  float vx, vy;
};
