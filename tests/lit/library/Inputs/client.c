// Drives the C API from its arguments, and prints each result. The words, in any number and order:
//
//   file=PATH      an input on disk              source=NAME=PATH, header=NAME=PATH   from memory, under that name
//   -WORD          an option                     deadline=MILLISECONDS
//   program=PATH   a new compiler                cd=FOLDER
//   cancel         cancel the job now            cancel-on=FIFO   from another thread, once the compiler opens that pipe
//   save=PATH      write the last code there     compile, inspect   do that, and start a new job
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <unpoint/unpoint.h>

static UnpointJob *job;
static UnpointResult *result;

static char *after(char *word, const char *prefix) {
  return strncmp(word, prefix, strlen(prefix)) ? NULL : word + strlen(prefix);
}

static void add_from_memory(char *name, void (*add)(UnpointJob *, const char *, const void *, size_t)) {
  static char content[1 << 20];
  char *path = strchr(name, '=');
  *path++ = 0;
  FILE *file = fopen(path, "rb");
  add(job, name, content, fread(content, 1, sizeof content, file));
  memset(content, '#', sizeof content);
  fclose(file);
}

static void *cancel_on(void *fifo) {
  const int writer = open(fifo, O_WRONLY);
  unpoint_job_cancel(job);
  return (void *)(intptr_t)writer;
}

static void print_result(void) {
  printf("status %d, %s\n", unpoint_result_status(result), unpoint_result_code_size(result) ? "code" : "no code");
  const UnpointDiagnostic *message;
  for (size_t i = 0; (message = unpoint_result_diagnostic(result, i)); ++i)
    printf("severity %d at '%s' %u %u: %s\n", message->severity, message->file, message->line, message->column,
           message->message);
  const char *path;
  for (size_t i = 0; (path = unpoint_result_dependency(result, i)); ++i) printf("read %s\n", path);
  printf("%s%s", unpoint_result_messages(result), unpoint_result_reflection(result));
  fflush(stdout);
}

int main(int count, char **words) {
  UnpointCompiler *compiler = unpoint_compiler_create(NULL);
  job = unpoint_job_create();
  pthread_t canceller;
  int has_canceller = 0;
  for (int i = 1; i < count; ++i) {
    char *word = words[i], *value;
    if (word[0] == '-') {
      unpoint_job_add_option(job, word);
    } else if ((value = after(word, "file="))) {
      unpoint_job_add_file(job, value);
    } else if ((value = after(word, "source="))) {
      add_from_memory(value, unpoint_job_add_source);
    } else if ((value = after(word, "header="))) {
      add_from_memory(value, unpoint_job_add_header);
    } else if ((value = after(word, "deadline="))) {
      unpoint_job_set_deadline(job, atoi(value));
    } else if ((value = after(word, "program="))) {
      unpoint_compiler_destroy(compiler);
      compiler = unpoint_compiler_create(value);
    } else if ((value = after(word, "cd="))) {
      if (chdir(value)) return 1;
    } else if ((value = after(word, "cancel-on="))) {
      has_canceller = !pthread_create(&canceller, NULL, cancel_on, value);
    } else if ((value = after(word, "save="))) {
      FILE *file = fopen(value, "wb");
      fwrite(unpoint_result_code(result), 1, unpoint_result_code_size(result), file);
      fclose(file);
    } else if (!strcmp(word, "cancel")) {
      unpoint_job_cancel(job);
    } else if (!strcmp(word, "compile") || !strcmp(word, "inspect")) {
      unpoint_result_destroy(result);
      result = (word[0] == 'c' ? unpoint_compile : unpoint_inspect)(compiler, job);
      if (has_canceller) has_canceller = pthread_join(canceller, NULL);
      unpoint_job_destroy(job);
      job = unpoint_job_create();
      print_result();
    } else {
      return 2;
    }
  }
  unpoint_result_destroy(result);
  unpoint_job_destroy(job);
  unpoint_compiler_destroy(compiler);
}
