#include "saxpy.h"

#include <stdio.h>
#include <string.h>
#include <unpoint/unpoint.h>

static const char source[] = "#include <unpoint/gpu.h>\n"
                             "UNPOINT_KERNEL void scale(float *x) { x[unpoint_global_id(0)] *= FACTOR; }\n";

int main(void) {
  printf("saxpy was built in: %zu bytes of SPIR-V\n\n", saxpy_code_size);

  UnpointCompiler *compiler = unpoint_compiler_create(NULL);
  UnpointJob *job = unpoint_job_create();
  unpoint_job_add_source(job, "scale.c", source, strlen(source));
  unpoint_job_add_option(job, "--target=wgsl");
  unpoint_job_add_option(job, "-DFACTOR=3");
  unpoint_job_set_deadline(job, 60000);

  UnpointResult *result = unpoint_compile(compiler, job);
  const UnpointStatus status = unpoint_result_status(result);
  fputs(unpoint_result_messages(result), stderr);
  if (status == UNPOINT_DONE) fputs(unpoint_result_code(result), stdout);

  unpoint_result_destroy(result);
  unpoint_job_destroy(job);
  unpoint_compiler_destroy(compiler);
  return status;
}
