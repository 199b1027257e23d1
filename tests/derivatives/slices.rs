//! Rust: slices with their bounds checks, iterators, enums and trait objects.
#![cfg_attr(unpoint, no_std)]

#[macro_use]
mod real;
use real::*;

#[derive(Clone, Copy)]
enum Step {
    Scale(Real),
    Wave { speed: Real, turns: u32 },
    Skip,
}

trait Filter {
    fn apply(&mut self, value: Real) -> Real;
}

struct Gain(Real);

struct Delay {
    last: Real,
    feedback: Real,
}

impl Filter for Gain {
    fn apply(&mut self, value: Real) -> Real {
        (value * self.0).sin()
    }
}

impl Filter for Delay {
    fn apply(&mut self, value: Real) -> Real {
        let next = value + self.feedback * self.last;
        core::mem::replace(&mut self.last, next)
    }
}

#[repr(C)]
pub struct Particle {
    position: [Real; 2],
    velocity: [Real; 2],
    bounces: u32,
}

fn own(x: &[Real]) -> [Real; 4] {
    x[4 * id()..][..4].try_into().unwrap()
}

kernels! {
    fn iterators(y: &mut [Real], x: &[Real], n: u32) {
        let pairs = x.windows(2).skip(id()).take(n as usize).map(|pair| pair[0] * pair[1]);
        let folded = pairs.zip(own(x).into_iter().cycle()).fold(1.0, |all: Real, (a, b)| (all * b + a).sin());
        y[id()] = folded + x.iter().rev().step_by(3).filter(|v| **v > 0.0).map(|v| v * v).sum::<Real>();
    }

    fn enums(y: &mut [Real], x: &[Real], n: u32) {
        let [a, b, c, mut v] = own(x);
        let mut steps = [Step::Scale(a), Step::Wave { speed: b, turns: 2 }, Step::Skip, Step::Scale(c)];
        for i in 0..n as usize {
            match steps[(id() + i) % 4] {
                Step::Scale(factor) => v = v * factor + a,
                Step::Wave { speed, turns } => (0..turns).for_each(|_| v = (v + speed).cos()),
                Step::Skip => steps[i % 4] = Step::Scale(v),
            }
        }
        y[id()] = v;
    }

    fn trait_objects(y: &mut [Real], x: &[Real], n: u32) {
        let [a, b, c, mut v] = own(x);
        let filters: [&mut dyn Filter; 2] = [&mut Gain(a), &mut Delay { last: b, feedback: c }];
        for i in 0..n as usize {
            v += filters[(id() >> i) & 1].apply(v);
        }
        y[id()] = v;
    }

    fn methods(y: &mut [Real], x: &[Real], n: u32) {
        let [a, b, c, d] = own(x);
        let (sine, cosine) = a.sin_cos();
        let smooth = sine.mul_add(b.exp(), cosine) + (2.0 + c).powf(d) + b.powi(n as i32) + c.hypot(d).ln_1p();
        y[id()] = smooth + a.abs() * b.max(c) + d.clamp(-0.5, 0.5) * a.signum() + (3.0 * b).fract() + (2.0 + c).recip();
    }

    fn own_derivative(y: &mut [Real], x: &[Real], _n: u32) {
        let [a, b, c, d] = own(x);
        y[id()] = (4.0 * a * b).with_derivative(|v| v.round(), |v| v.cos()) * c.stop_gradient() * d;
    }

    fn equal_values(y: &mut [Real], x: &[Real], _n: u32) {
        let [a, b, ..] = own(x);
        y[2 * id()] = match a {
            2.0 => a * a,
            _ => a * a + (a - 2.0).powi(2),
        };
        y[2 * id() + 1] = if a.to_bits() == b.to_bits() { a - b } else { (a - b).sin() };
    }

    fn particles(all: &mut [Particle], steps: u32) {
        let Some(particle) = all.get_mut(id()) else { return };
        for _ in 0..steps {
            particle.velocity[1] -= 0.3 * particle.position[0].cos();
            for (position, velocity) in particle.position.iter_mut().zip(particle.velocity) {
                *position += 0.5 * velocity;
            }
            if particle.position[1] < 0.0 {
                particle.position[1] = -particle.position[1];
                particle.velocity[1] *= -0.5;
                particle.bounces += 1;
            }
        }
    }

    fn convolution(y: &mut [Real], x: &[Real], weights: &[Real]) {
        y[id()] = x[id()..].iter().zip(weights).map(|(a, b)| a * b).sum::<Real>().tanh();
    }
}
