// Particles that pull on each other in a box. The host can include this file too, to run the same code on its CPU.
#include "particle.h"

#include <math.h>
#include <unpoint/gpu.h>

extern "C" {

/// In a spiral that turns.
UNPOINT_KERNEL void scatter(Particle *particles, uint32_t count) {
  const uint32_t self = unpoint_global_id(0);
  const float radius = 0.4f * sqrtf((self + 0.5f) / count), angle = 2.39996f * self;
  const float x = radius * cosf(angle), y = radius * sinf(angle);
  particles[self] = {0.5f + x, 0.5f + y, -2 * y, 2 * x};
}

UNPOINT_KERNEL void attract(float *pulls, const Particle *particles, uint32_t count) {
  const uint32_t self = unpoint_global_id(0);
  float *pull = pulls + 2 * self;
  pull[0] = pull[1] = 0;
  for (const Particle *other = particles; other != particles + count; ++other) {
    const float x = other->x - particles[self].x, y = other->y - particles[self].y;
    const float strength = 0.2f / (count * (x * x + y * y + 0.05f));
    pull[0] += strength * x;
    pull[1] += strength * y;
  }
}

UNPOINT_KERNEL void advance(Particle *particles, const float *pulls, float time) {
  const uint32_t self = unpoint_global_id(0);
  Particle &particle = particles[self];
  particle.x += time * (particle.vx += time * pulls[2 * self]);
  particle.y += time * (particle.vy += time * pulls[2 * self + 1]);
}

/// The walls are springs.
UNPOINT_KERNEL void confine(Particle *particles, float time) {
  Particle &particle = particles[unpoint_global_id(0)];
  particle.vx += 200 * time * (fminf(fmaxf(particle.x, 0), 1) - particle.x);
  particle.vy += 200 * time * (fminf(fmaxf(particle.y, 0), 1) - particle.y);
}
}
