//! Moves an array of structs: particles fall, slow down and bounce off the floor.
#![no_std]
use unpoint::prelude::*;

#[repr(C)]
pub struct Particle {
    position: [f32; 3],
    drag: f32,
    velocity: [f32; 3],
    bounces: u32,
}

impl Particle {
    fn advance(&mut self, gravity: f32, dt: f32) {
        self.velocity[1] -= gravity * dt;
        for (position, velocity) in self.position.iter_mut().zip(&mut self.velocity) {
            *velocity *= 1.0 - self.drag * dt;
            *position += *velocity * dt;
        }
        if self.position[1] < 0.0 {
            self.position[1] = -self.position[1];
            self.velocity[1] *= -0.5;
            self.bounces += 1;
        }
    }
}

#[kernel]
pub fn particles(all: &mut [Particle], gravity: f32, dt: f32) {
    if let Some(particle) = all.get_mut(global_id().x as usize) {
        particle.advance(gravity, dt);
    }
}
