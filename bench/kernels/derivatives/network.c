// A network of three layers, which each invocation applies to inputs of its own.
#include <math.h>
#include <unpoint/gpu.h>

enum { WIDTH = 8, LAYERS = 3 };

typedef struct {
  float weights[WIDTH][WIDTH], biases[WIDTH];
} Layer;

static void apply(float *out, const float *in, const Layer *layer) {
  for (int o = 0; o < WIDTH; o++) {
    float sum = layer->biases[o];
    for (int i = 0; i < WIDTH; i++) sum += layer->weights[o][i] * in[i];
    out[o] = 1 / (1 + expf(-sum));
  }
}

UNPOINT_KERNEL void network(float *outputs, const float *inputs, const Layer *layers) {
  const uint32_t own = WIDTH * unpoint_global_id(0);
  float values[LAYERS + 1][WIDTH];
  for (int i = 0; i < WIDTH; i++) values[0][i] = inputs[own + i];
  for (int l = 0; l < LAYERS; l++) apply(values[l + 1], values[l], &layers[l]);
  for (int o = 0; o < WIDTH; o++) outputs[own + o] = values[LAYERS][o];
}

UNPOINT_KERNEL void by_hand(float *outputs, const float *inputs, const Layer *layers, const float *d_outputs,
                            float *d_inputs) {
  const uint32_t own = WIDTH * unpoint_global_id(0);
  float values[LAYERS + 1][WIDTH], d_values[WIDTH], d_sums[WIDTH];
  for (int i = 0; i < WIDTH; i++) values[0][i] = inputs[own + i];
  for (int l = 0; l < LAYERS; l++) apply(values[l + 1], values[l], &layers[l]);
  for (int o = 0; o < WIDTH; o++) outputs[own + o] = values[LAYERS][o], d_values[o] = d_outputs[own + o];

  for (int l = LAYERS - 1; l >= 0; l--) {
    for (int o = 0; o < WIDTH; o++) d_sums[o] = d_values[o] * values[l + 1][o] * (1 - values[l + 1][o]);
    for (int i = 0; i < WIDTH; i++) {
      float sum = 0;
      for (int o = 0; o < WIDTH; o++) sum += layers[l].weights[o][i] * d_sums[o];
      d_values[i] = sum;
    }
  }
  for (int i = 0; i < WIDTH; i++) d_inputs[own + i] += d_values[i];
}
