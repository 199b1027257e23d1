// Kernels that need what a shader may lack: wide and narrow numbers, pointers in memory, and barriers that some skip.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void horner(global float *values, global const float *terms) {
  const int id = get_global_id(0);
  values[id] = fma(fma(terms[0], values[id], terms[1]), values[id], terms[2]);
}

kernel void decay(global double *amounts, double rate) { amounts[get_global_id(0)] *= exp(-rate * get_global_id(0)); }

kernel void blend(global half2 *pixels, global const half2 *layer, global const half2 *weights) {
  const int id = get_global_id(0);
  pixels[id] += weights[id] * (layer[id] - pixels[id]);
}

kernel void crop(global float *part, global const float *whole, ulong count, ulong width, ulong pitch) {
  for (ulong at = get_global_id(0); at < count; at += get_global_size(0)) part[at] = whole[at / width * pitch + at % width];
}

typedef struct Link {
  global struct Link *next;
  int key;
  float weight;
} Link;

kernel void look_up(global float *found, global const int *keys, global const float *defaults, global Link *global *buckets,
                    global Link *links) {
  const int id = get_global_id(0);
  global Link *link = buckets[keys[id] & 1023];
  while (link && link->key != keys[id]) link = link->next;
  found[id] = link ? link->weight : defaults[id];
}

kernel void smooth(global float *row, int count, int rounds) {
  local float copy[258];
  const int id = get_global_id(0), lane = get_local_id(0);
  if (id >= count) return;
  float value = row[id];
  for (int round = 0; round < rounds; ++round) {
    copy[lane + 1] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    value = copy[lane] + copy[lane + 2];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  row[id] = value;
}

kernel void sum_rows(global int *table, global const float *items, global float *sums) {
  local float staged[256];
  const int lane = get_local_id(0), row = get_group_id(0);
  float sum = 0;
  for (int at = table[row]; at < table[row + 1]; at += 256) {
    staged[lane] = items[at + lane];
    barrier(CLK_LOCAL_MEM_FENCE);
    sum += staged[lane ^ 128];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  sums[get_global_id(0)] = sum;
  table[get_num_groups(0) + 1 + get_global_id(0)] = sum > 0;
}
