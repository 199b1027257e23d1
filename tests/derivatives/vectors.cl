// OpenCL C: vectors, local memory and the built-in functions.
#include "real.h"

#ifndef ON_CPU
typedef float2 real2;
typedef float3 real3;
typedef float4 real4;
#endif
#define ID get_global_id(0)

kernel void swizzles(global real4 *y, global const real4 *x) {
  real4 a = x[2 * ID], b = x[2 * ID + 1];
  a.xz = a.wy * b.xx;
  b.hi += a.lo * a.hi;
  y[ID] = sin(a * b.wzyx) + fmax(a, b) * a.x;
}

kernel void geometry(global real4 *y, global const real4 *x) {
  const real4 a = x[2 * ID], b = x[2 * ID + 1];
  real4 first = dot(a, b), second = distance(a, b) + fast_length(a.xyz);
  first.xyz = normalize(cross(a.xyz, b.xyz) + R(0.5)) * length(b);
  second.xyz = mix(a.xyz, fast_normalize(b.xyz), a.w);
  y[2 * ID] = first, y[2 * ID + 1] = second;
}

kernel void lanes(global real *y, global const real *x, int n) {
  real4 v = vload4(ID, x);
  for (int i = 0; i < n; i++) v[(ID + i) & 3] += sin(v[i & 3]) * v.w / 2;
  y[ID] = dot(v, v.yzwx);
}

kernel void gravity(global real4 *forces, global const real4 *bodies, int count) {
  real4 force = 0;
  for (int j = 0; j < count; j++) {
    const real3 apart = bodies[j].xyz - bodies[ID].xyz;
    const real inverse = rsqrt(dot(apart, apart) + R(0.25));
    force.xyz += apart * (bodies[j].w * inverse * inverse * inverse);
  }
  forces[ID] = force;
}

kernel void softmax(global real *y, global const real *x) {
  local real shared[4];
  real largest = -INFINITY, total = 0;
  shared[get_local_id(0)] = x[ID];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < 4; i++) largest = fmax(largest, shared[i]);
  barrier(CLK_LOCAL_MEM_FENCE);
  shared[get_local_id(0)] = exp(x[ID] - largest);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < 4; i++) total += shared[i];
  y[ID] = shared[get_local_id(0)] / total;
}

kernel void stored_halves(global half *y, global const half *x) {
  vstore_half(vload_half(2 * ID, x) * sin(vload_half(2 * ID + 1, x)), ID, y);
}

// Each operand is between 0.2 and 0.9.
kernel void built_ins(global real *y, global const real *x) {
  const real a = x[3 * ID], b = x[3 * ID + 1], c = x[3 * ID + 2];
  real second;
  y += 24 * ID;
  *y++ = sinpi(a), *y++ = cospi(b), *y++ = tanpi(c / 3), *y++ = asinpi(a), *y++ = acospi(b), *y++ = atanpi(c);
  *y++ = atan2pi(a, b), *y++ = sincos(a, &second), *y++ = second;
  *y++ = rsqrt(a), *y++ = pown(-b, 3), *y++ = powr(a, c), *y++ = rootn(c, 3), *y++ = mad(a, b, c);
  *y++ = native_exp(a), *y++ = native_divide(a, 1 + b), *y++ = fract(4 * c, &second), *y++ = maxmag(a, -b);
  *y++ = clamp(a, b / 2, R(0.5) + c / 2), *y++ = mix(a, b, c), *y++ = smoothstep(a / 4, 1 + b / 4, c);
  *y++ = a * sign(b - c) + step(a, b), *y++ = radians(90 * a), *y++ = select(a, b, (int)ID & 1);
}

kernel void exact_built_ins(global real *y, global const real *x) {
  const real a = x[3 * ID], b = x[3 * ID + 1], c = x[3 * ID + 2];
  int whole;
  y += 6 * ID;
  *y++ = fmod(4 * a, b), *y++ = remainder(4 * b, c), *y++ = remquo(4 * c, a, &whole);
  *y++ = ldexp(a, (int)ID - 4), *y++ = frexp(9 * b, &whole), *y++ = fdim(a, c);
}

static real cube(real v) { return v * v * v; }

kernel void stopped(global real *y, global const real *x, int n) {
  OWN(1);
  *y = UNPOINT_WITH_DERIVATIVE(cube, cos, x[0] * x[1]) * UNPOINT_STOP_GRADIENT(x[2]) + x[3];
}

// The first two lanes are 2, and the third is 0.
kernel void equal_lanes(global real4 *y, global const real4 *x, int n) {
  const real4 v = x[ID], at = {2, 2, 0, 5};
  y[ID] = v == at ? 3 * v : 3 * v + (v - at) * (v - at);
}
