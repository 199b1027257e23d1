/* The C API of Unpoint, in libunpoint. docs/library.md is its manual.
 *
 * The compiler runs in worker processes that the library starts and reuses. So no input can end or hang the host, and
 * compiling installs no signal handler, starts no thread and loads no LLVM. <unpoint/device.h> runs the kernels.
 *
 * Paths are the system's, and other text is UTF-8. The library copies all that it is given. A function that makes an
 * object returns null only if memory runs out, and every function accepts that null: only the status needs a check.
 *
 * Functions, enumerators and the last fields of UnpointDiagnostic may be added. Nothing else changes while the
 * library's name is libunpoint.so.0.
 */
#ifndef UNPOINT_UNPOINT_H
#define UNPOINT_UNPOINT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* A pool of workers. Any number of threads may compile with one at once. */
typedef struct UnpointCompiler UnpointCompiler;
/* Inputs and options. One thread fills it; then any number may compile it, any number of times. */
typedef struct UnpointJob UnpointJob;
/* It never changes, needs neither its job nor its compiler, and owns all that its functions return. */
typedef struct UnpointResult UnpointResult;

typedef enum UnpointStatus {
  UNPOINT_DONE = 0,
  UNPOINT_REFUSED = 1,     /* the input cannot be read or compiled */
  UNPOINT_WRONG_USAGE = 2, /* an option or an argument of a call is wrong */
  UNPOINT_CANCELLED = 3,
  UNPOINT_TIMED_OUT = 4,
  UNPOINT_SYSTEM_ERROR = 5, /* memory ran out, or a worker could not be started or was killed */
  UNPOINT_NO_DEVICE = 6,    /* this and the next two come only from <unpoint/device.h> */
  UNPOINT_DEVICE_LOST = 7,
  UNPOINT_TRAPPED = 8,
  UNPOINT_INTERNAL_ERROR = 70 /* a bug in the compiler */
} UnpointStatus;

typedef enum UnpointSeverity { UNPOINT_NOTE, UNPOINT_WARNING, UNPOINT_ERROR } UnpointSeverity;

/* Notes follow the error or warning that they explain. No string is null. */
typedef struct UnpointDiagnostic {
  UnpointSeverity severity;
  const char *file; /* empty if the message is about no place */
  uint32_t line;    /* from 1; 0 if unknown */
  uint32_t column;  /* likewise */
  const char *message;
  const char *rendered; /* as the command line prints it, with the source line */
} UnpointDiagnostic;

/* As in "0.1.0". */
const char *unpoint_version(void);

/* `program` is the path of the `unpoint` program, or null for the one that was installed with the library. Workers get
 * the environment as it is at this call. */
UnpointCompiler *unpoint_compiler_create(const char *program);
/* Ends the workers. No call may be using the compiler. */
void unpoint_compiler_destroy(UnpointCompiler *compiler);

UnpointJob *unpoint_job_create(void);
void unpoint_job_destroy(UnpointJob *job);
/* Adds an input. Several are linked together. Relative paths start from the working folder at the time of compiling. */
void unpoint_job_add_file(UnpointJob *job, const char *path);
/* Adds an input from memory. `path` gives it a language, and a name in messages, and hides any file that is there. */
void unpoint_job_add_source(UnpointJob *job, const char *path, const void *data, size_t size);
/* Likewise, but it is read only if an input includes it. */
void unpoint_job_add_header(UnpointJob *job, const char *path, const void *data, size_t size);
/* Adds one word of the options of `unpoint compile`, as in "--target=wgsl". None may name an output file. */
void unpoint_job_add_option(UnpointJob *job, const char *word);
/* Each compile of the job ends this long after it began, with UNPOINT_TIMED_OUT. 0, the default, means never. */
void unpoint_job_set_deadline(UnpointJob *job, uint32_t milliseconds);
/* Ends every compile of the job, now and later, with UNPOINT_CANCELLED. Any thread or signal handler may call this. */
void unpoint_job_cancel(UnpointJob *job);

/* Compiles the job into one shader module, and waits for it. */
UnpointResult *unpoint_compile(UnpointCompiler *compiler, const UnpointJob *job);
/* Generates no code. The reflection is that of `unpoint inspect --json`. */
UnpointResult *unpoint_inspect(UnpointCompiler *compiler, const UnpointJob *job);

void unpoint_result_destroy(UnpointResult *result);
UnpointStatus unpoint_result_status(const UnpointResult *result);
/* SPIR-V, aligned for its words, or text with a zero after its end. Empty after a failure. */
const void *unpoint_result_code(const UnpointResult *result);
/* In bytes, without that zero. */
size_t unpoint_result_code_size(const UnpointResult *result);
/* JSON that says how to bind the arguments. Empty after a failure. */
const char *unpoint_result_reflection(const UnpointResult *result);
/* All that the command line would print to standard error. */
const char *unpoint_result_messages(const UnpointResult *result);
/* Null past the last. Every failure has at least one. */
const UnpointDiagnostic *unpoint_result_diagnostic(const UnpointResult *result, size_t index);
/* The path of a file that was read, not counting those in memory. Null past the last. */
const char *unpoint_result_dependency(const UnpointResult *result, size_t index);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
