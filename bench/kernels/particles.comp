#version 450
struct Particle { vec3 position; float drag; vec3 velocity; uint bounces; };

layout(local_size_x = 64) in;
layout(binding = 0) restrict buffer All { Particle particles[]; };
layout(push_constant) uniform Values { float gravity; float dt; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i >= particles.length()) return;

  // Rust never fuses a multiplication with an addition, so neither may this.
  precise vec3 position = particles[i].position, velocity = particles[i].velocity;
  velocity.y -= gravity * dt;
  velocity *= 1 - particles[i].drag * dt;
  position += velocity * dt;
  if (position.y < 0) {
    position.y = -position.y;
    velocity.y *= -0.5;
    particles[i].bounces++;
  }
  particles[i].position = position;
  particles[i].velocity = velocity;
}
