// Each invocation swings a damped pendulum of its own, for a number of steps that the host gives.
#include <math.h>
#include <unpoint/gpu.h>

enum { MAX_STEPS = 64 };

typedef struct {
  float angle, speed, stiffness, damping;
} Pendulum;

UNPOINT_KERNEL void pendulum(float *angles, const Pendulum *starts, uint32_t steps, float dt) {
  Pendulum now = starts[unpoint_global_id(0)];
  for (uint32_t n = 0; n < steps && n < MAX_STEPS; n++) {
    now.speed -= dt * (now.stiffness * sinf(now.angle) + now.damping * now.speed);
    now.angle += dt * now.speed;
  }
  angles[unpoint_global_id(0)] = now.angle;
}

UNPOINT_KERNEL void by_hand(float *angles, const Pendulum *starts, uint32_t steps, float dt, const float *d_angles,
                            Pendulum *d_starts) {
  const uint32_t id = unpoint_global_id(0);
  Pendulum now = starts[id];
  float past_angles[MAX_STEPS], past_speeds[MAX_STEPS];
  uint32_t n = 0;
  for (; n < steps && n < MAX_STEPS; n++) {
    past_angles[n] = now.angle, past_speeds[n] = now.speed;
    now.speed -= dt * (now.stiffness * sinf(now.angle) + now.damping * now.speed);
    now.angle += dt * now.speed;
  }
  angles[id] = now.angle;

  Pendulum d = {.angle = d_angles[id]};
  while (n-- > 0) {
    d.speed += dt * d.angle;
    const float d_force = -dt * d.speed;
    d.stiffness += d_force * sinf(past_angles[n]);
    d.damping += d_force * past_speeds[n];
    d.angle += d_force * now.stiffness * cosf(past_angles[n]);
    d.speed += d_force * now.damping;
  }
  d_starts[id].angle += d.angle, d_starts[id].speed += d.speed;
  d_starts[id].stiffness += d.stiffness, d_starts[id].damping += d.damping;
}
