// Hosts that are awkward in one way each. The library must work in all of them, and leave them as they were.
#define _GNU_SOURCE
#include <assert.h>
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#include <unpoint/unpoint.h>

static UnpointCompiler *compiler;
static const char kernel[] = "void k(int *p) { *p = 1; }";

static UnpointJob *job_of(const char *source) {
  UnpointJob *job = unpoint_job_create();
  unpoint_job_add_source(job, "k.c", source, strlen(source));
  unpoint_job_add_option(job, "--entry=k");
  return job;
}

/// It waits for a pipe that nobody writes to.
static UnpointJob *endless_job(void) {
  assert(!mkfifo("never.h", 0600) || errno == EEXIST);
  return job_of("#include \"never.h\"");
}

static void expect(UnpointJob *job, UnpointStatus status) {
  UnpointResult *result = unpoint_compile(compiler, job);
  if (unpoint_result_status(result) != status) fputs(unpoint_result_messages(result), stderr);
  assert(unpoint_result_status(result) == status);
  assert(status == UNPOINT_DONE ? *(const uint32_t *)unpoint_result_code(result) == 0x07230203
                                : unpoint_result_diagnostic(result, 0) != NULL);
  unpoint_result_destroy(result);
  unpoint_job_destroy(job);
}

static void works(void) { expect(job_of(kernel), UNPOINT_DONE); }

static void times_out(void) {
  UnpointJob *job = endless_job();
  unpoint_job_set_deadline(job, 50);
  expect(job, UNPOINT_TIMED_OUT);
}

static int entries_in(const char *path) {
  DIR *folder = opendir(path);
  int count = 0;
  while (readdir(folder)) ++count;
  closedir(folder);
  return count;
}

static void leaves_no_trace(void) {
  const int files = entries_in("/proc/self/fd"), threads = entries_in("/proc/self/task");
  struct sigaction before[32] = {0}, now;
  for (int signal = 1; signal < 32; ++signal) sigaction(signal, NULL, &before[signal]);
  works();
  times_out();
  works();
  assert(entries_in("/proc/self/task") == threads);
  for (int signal = 1; signal < 32; ++signal)
    assert(!sigaction(signal, NULL, &now) && now.sa_handler == before[signal].sa_handler);
  unpoint_compiler_destroy(compiler);
  compiler = NULL;
  assert(entries_in("/proc/self/fd") == files);
  assert(wait(NULL) == -1 && errno == ECHILD);
}

static void *compile_deep_expression(void *unused) {
  static char source[16384] = "void k(int *p) { *p = 0";
  for (int i = 0; i < 2000; ++i) strcat(source, "+p[1]");
  expect(job_of(strcat(source, "; }")), UNPOINT_DONE);
  times_out();
  return unused;
}

static void small_stack(void) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  assert(!pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN > 65536 ? PTHREAD_STACK_MIN : 65536));
  pthread_t thread;
  assert(!pthread_create(&thread, &attributes, compile_deep_expression, NULL));
  pthread_join(thread, NULL);
}

static void closed_streams(void) {
  for (int stream = 0; stream < 10; ++stream) close(stream);
  works();
  works();
}

static void keeps_no_pipe_open(void) {
  int ends[2];
  assert(!pipe(ends));
  works();
  close(ends[1]);
  char byte;
  assert(read(ends[0], &byte, 1) == 0);
}

static void ignores_children(void) {
  signal(SIGCHLD, SIG_IGN);
  works();
  times_out();
  works();
}

static void do_nothing(int signal) { (void)signal; }

static void many_signals(void) {
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = do_nothing}, NULL);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 500}}, NULL);
  works();
  times_out();
}

static UnpointJob *_Atomic to_cancel;
static void cancel(int signal) { (void)signal, unpoint_job_cancel(to_cancel); }

static void cancels_in_a_handler(void) {
  to_cancel = endless_job();
  signal(SIGALRM, cancel);
  ualarm(50000, 0);
  expect(to_cancel, UNPOINT_CANCELLED);
}

static void forks(void) {
  works();
  if (!fork()) {
    works();
    unpoint_compiler_destroy(compiler);
    _exit(0);
  }
  int status = 1;
  assert(wait(&status) > 0 && status == 0);
  works();
}

static void loses_an_idle_worker(void) {
  works();
  int worker = 0;
  FILE *children = fopen("/proc/thread-self/children", "r");
  assert(children && fscanf(children, "%d", &worker) == 1);
  fclose(children);
  kill(worker, SIGKILL);
  assert(waitpid(worker, NULL, 0) == worker);
  works();
}

static void few_descriptors(void) {
  struct rlimit limit;
  getrlimit(RLIMIT_NOFILE, &limit);
  for (limit.rlim_cur = 3; limit.rlim_cur < 8; ++limit.rlim_cur) {
    setrlimit(RLIMIT_NOFILE, &limit);
    expect(job_of(kernel), UNPOINT_SYSTEM_ERROR);
  }
  limit.rlim_cur = 64;
  setrlimit(RLIMIT_NOFILE, &limit);
  UnpointJob *queue[200];
  for (int i = 0; i < 200; ++i) queue[i] = job_of(kernel);
  works();
  for (int i = 0; i < 200; ++i) unpoint_job_destroy(queue[i]);
}

static void removed_working_folder(void) {
  assert(!mkdir("gone", 0700) && !chdir("gone") && !rmdir("../gone"));
  works();
}

static void passes_null(void) {
  expect(NULL, UNPOINT_SYSTEM_ERROR);
  UnpointJob *job = job_of(kernel);
  unpoint_job_add_option(job, NULL);
  expect(job, UNPOINT_WRONG_USAGE);
  job = job_of(kernel);
  unpoint_job_add_header(job, "empty.h", NULL, 0);
  expect(job, UNPOINT_DONE);
  job = job_of(kernel);
  unpoint_job_add_header(job, "huge.h", "", PTRDIFF_MAX / 4);
  expect(job, UNPOINT_SYSTEM_ERROR);
}

#define HOST(name) {#name, name}

int main(void) {
  const struct {
    const char *name;
    void (*run)(void);
  } hosts[] = {HOST(leaves_no_trace),      HOST(small_stack),     HOST(closed_streams),         HOST(keeps_no_pipe_open),
               HOST(ignores_children),     HOST(many_signals),    HOST(cancels_in_a_handler),   HOST(forks),
               HOST(loses_an_idle_worker), HOST(few_descriptors), HOST(removed_working_folder), HOST(passes_null)};
  int failures = 0;
  for (size_t i = 0; i < sizeof hosts / sizeof *hosts; ++i) {
    if (!fork()) {
      compiler = unpoint_compiler_create(NULL);
      hosts[i].run();
      unpoint_compiler_destroy(compiler);
      _exit(0);
    }
    int status = 1;
    wait(&status);
    if (status) fprintf(stderr, "%s failed\n", hosts[i].name), ++failures;
  }
  return failures;
}
