// stress COUNT [PROGRAM]: compiles COUNT different kernels on four threads that share one compiler.
//
// Each result must hold its own kernel's constant, and some must equal what a new worker gives. Among them are
// jobs that are refused, that time out, and that are cancelled while several threads run them.
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unpoint/unpoint.h>

enum { THREADS = 4, FIRST_CONSTANT = 1000003 };

static const struct {
  const char *path;
  const char *source;
} kernels[] = {
    {"k.c", "#include <unpoint/gpu.h>\n#include <string.h>\n#include \"constant.h\"\n"
            "void k(unsigned *out, const char *text) { out[unpoint_global_id(0)] = strlen(text) ^ CONSTANT; }"},
    {"k.cpp", "#include \"constant.h\"\n"
              "struct A { virtual unsigned f(unsigned x) const { return x ^ CONSTANT; } };\n"
              "struct B : A { unsigned f(unsigned x) const override { return x < 2 ? 1 : f(x - 1) + f(x - 2); } };\n"
              "void k(unsigned *p) { A a; B b; p[0] = (p[1] ? &a : &b)->f(p[2]); }"},
    {"k.cl", "#include \"constant.h\"\n"
             "kernel void k(global uint *p) { local uint t[64]; t[get_local_id(0)] = p[1];\n"
             "  barrier(CLK_LOCAL_MEM_FENCE); p[get_global_id(0)] = (uint)hypot((float)t[p[0]], 2.0f) ^ CONSTANT; }"},
};
static const char *const targets[] = {"spirv", "wgsl", "glsl", "hlsl", "msl"};

static const char *program;
static UnpointCompiler *shared;
static int count;
static atomic_int next, compiled;

static UnpointJob *job_for(int index, const char *header) {
  UnpointJob *job = unpoint_job_create();
  unpoint_job_add_source(job, kernels[index % 3].path, kernels[index % 3].source, strlen(kernels[index % 3].source));
  unpoint_job_add_header(job, "constant.h", header, strlen(header));
  unpoint_job_add_option(job, "--entry=k");
  unpoint_job_add_option(job, "--target");
  unpoint_job_add_option(job, targets[index % 5]);
  return job;
}

static int holds(const UnpointResult *result, int index) {
  const uint32_t constant = FIRST_CONSTANT + index;
  if (index % 5) {
    char decimal[16], hexadecimal[16];
    snprintf(decimal, sizeof decimal, "%u", constant);
    snprintf(hexadecimal, sizeof hexadecimal, "0x%x", constant);
    return strstr(unpoint_result_code(result), decimal) || strcasestr(unpoint_result_code(result), hexadecimal);
  }
  const uint32_t *words = unpoint_result_code(result);
  for (size_t i = 0; i < unpoint_result_code_size(result) / sizeof *words; ++i)
    if (words[i] == constant) return 1;
  return 0;
}

static void compile_one(int index) {
  char header[64];
  snprintf(header, sizeof header, "#define CONSTANT %du", FIRST_CONSTANT + index);
  UnpointJob *job = job_for(index, header);
  UnpointResult *result = unpoint_compile(shared, job);
  fputs(unpoint_result_messages(result), stderr);
  assert(unpoint_result_status(result) == UNPOINT_DONE && holds(result, index));
  if (index % 11 == 0) {
    UnpointCompiler *fresh = unpoint_compiler_create(program);
    UnpointResult *again = unpoint_compile(fresh, job);
    unpoint_compiler_destroy(fresh);
    assert(unpoint_result_code_size(again) == unpoint_result_code_size(result));
    assert(!memcmp(unpoint_result_code(again), unpoint_result_code(result), unpoint_result_code_size(result)));
    assert(!strcmp(unpoint_result_reflection(again), unpoint_result_reflection(result)));
    unpoint_result_destroy(again);
  }
  unpoint_result_destroy(result);
  unpoint_job_destroy(job);
  ++compiled;
}

static UnpointStatus status_of(const UnpointJob *job) {
  UnpointResult *result = unpoint_compile(shared, job);
  const UnpointStatus status = unpoint_result_status(result);
  unpoint_result_destroy(result);
  return status;
}

static void *compile_until_cancelled(void *job) {
  for (UnpointStatus status; (status = status_of(job)) != UNPOINT_CANCELLED;) assert(status == UNPOINT_DONE);
  return NULL;
}

static void misbehave(int index) {
  // Refused by Clang, or else by the lowering.
  UnpointJob *refused = job_for(index, index % 2 ? "#error" : "unsigned unknown(void);\n#define CONSTANT unknown()");
  assert(status_of(refused) == UNPOINT_REFUSED);
  unpoint_job_destroy(refused);
  if (index % 4) return;

  UnpointJob *job = job_for(index, "#define CONSTANT 1");
  pthread_t others[2];
  for (int i = 0; i < 2; ++i) assert(!pthread_create(&others[i], NULL, compile_until_cancelled, job));
  UnpointJob *hurried = job_for(index, "#define CONSTANT 1");
  unpoint_job_set_deadline(hurried, 1 + index % 7);
  const UnpointStatus status = status_of(hurried);
  assert(status == UNPOINT_TIMED_OUT || status == UNPOINT_DONE);
  unpoint_job_destroy(hurried);
  unpoint_job_cancel(job);
  for (int i = 0; i < 2; ++i) pthread_join(others[i], NULL);
  unpoint_job_destroy(job);
}

static void *work(void *unused) {
  for (int index; (index = next++) < count;) {
    compile_one(index);
    if (index % 25 == 0) misbehave(index);
  }
  return unused;
}

int main(int words, char **word) {
  assert(words > 1);
  count = atoi(word[1]);
  program = word[2];
  shared = unpoint_compiler_create(program);
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; ++i) assert(!pthread_create(&threads[i], NULL, work, NULL));
  for (int i = 0; i < THREADS; ++i) pthread_join(threads[i], NULL);
  unpoint_compiler_destroy(shared);
  printf("compiled %d kernels on %d threads\n", compiled, THREADS);
}
