/* Runs kernels on a Vulkan device that keeps their data. docs/runtime.md is the manual; <unpoint/unpoint.hpp> has the
 * same for C++.
 *
 * A function that can fail returns a status, and `unpoint_error` then says why. One that makes an object gives null if
 * it fails. Any thread may use any object, and objects may be destroyed in any order: each keeps what it needs, and so
 * does work that is under way. Destroying null does nothing.
 */
#ifndef UNPOINT_DEVICE_H
#define UNPOINT_DEVICE_H

#include "unpoint.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct UnpointDevice UnpointDevice;
/* Bytes on a device, or a view of some of them. */
typedef struct UnpointBuffer UnpointBuffer;
typedef struct UnpointImage UnpointImage;
/* The kernels of a job, on one device. */
typedef struct UnpointProgram UnpointProgram;
/* Work that takes effect in the order of the calls. */
typedef struct UnpointQueue UnpointQueue;
/* A point in a queue's work. */
typedef struct UnpointEvent UnpointEvent;

/* The message of this thread's last failure, with any source lines. It lasts until the next one. */
const char *unpoint_error(void);

/* Devices. */

/* Calls `visit` for each, in the order of `unpoint devices`. */
UnpointStatus unpoint_device_list(void (*visit)(void *user, const char *name, const char *driver), void *user);
/* `choice` is a number in that list, or a part of a name. Null means $UNPOINT_DEVICE, or else the best. */
UnpointStatus unpoint_device_open(const char *choice, UnpointDevice **device);
void unpoint_device_destroy(UnpointDevice *device);
const char *unpoint_device_name(const UnpointDevice *device);
/* A wait that takes longer gives UNPOINT_TIMED_OUT, and so does all use of the device from then on. 0 means never. */
void unpoint_device_set_timeout(UnpointDevice *device, uint32_t milliseconds);
/* A thread that waits for this device, or for one of its programs to compile, calls `asks` about 20 times a second. If
 * that gives anything but 0, the call ends with UNPOINT_CANCELLED and can be made again; work that has been sent goes
 * on. It is not called while a thread waits for another's call, or destroys a queue. `asks` must not use the device.
 * Set it before other threads do. */
void unpoint_device_set_interrupt(UnpointDevice *device, int (*asks)(void *user), void *user);

/* Buffers and images start as zeros. */

UnpointStatus unpoint_buffer_create(UnpointDevice *device, size_t size, UnpointBuffer **buffer);
/* Shares `size` bytes of the buffer, from any offset. */
UnpointStatus unpoint_buffer_view(const UnpointBuffer *buffer, size_t offset, size_t size, UnpointBuffer **view);
void unpoint_buffer_destroy(UnpointBuffer *buffer);
size_t unpoint_buffer_size(const UnpointBuffer *buffer);
/* Its bytes, if the host shares the device's memory; else null. Use them only while no work on them is under way. */
void *unpoint_buffer_mapping(const UnpointBuffer *buffer);

/* A number that is zero counts as 1. */
typedef struct UnpointImageShape {
  const char *dimension; /* as in the reflection: "2d", "2d-array", "cube" and so on */
  const char *format;    /* "rgba8unorm", "r32float" and so on */
  uint32_t size[3];
  uint32_t layers; /* each face of a cube is one */
  uint32_t levels;
} UnpointImageShape;

UnpointStatus unpoint_image_create(UnpointDevice *device, const UnpointImageShape *shape, UnpointImage **image);
void unpoint_image_destroy(UnpointImage *image);
/* Of its texels without padding: the levels back to back, largest first, each with all of its layers. */
size_t unpoint_image_size(const UnpointImage *image);

/* Programs. */

/* Reads and parses the job's files. Each kernel is compiled when it is first launched in a new way.
 * The job is copied, with its deadline. Its features are the device's, unless it names some. `compiler` may be null. */
UnpointStatus unpoint_program_create(UnpointDevice *device, UnpointCompiler *compiler, const UnpointJob *job,
                                     UnpointProgram **program);
/* One kernel of a program, under more options such as `--differentiate`. No file is read again, so options that concern
 * parsing have no effect. It shares neither statics nor a heap with the program. */
UnpointStatus unpoint_program_derive(UnpointProgram *program, const char *kernel, const char *const *options,
                                     size_t count, UnpointProgram **derived);
void unpoint_program_destroy(UnpointProgram *program);
/* The JSON of `unpoint inspect --json`. */
const char *unpoint_program_signatures(const UnpointProgram *program);

typedef enum UnpointArgumentKind {
  UNPOINT_ARGUMENT_NULL,     /* a null pointer */
  UNPOINT_ARGUMENT_BUFFER,   /* `buffer`; `size` and `number` may say what its elements are, which is then checked */
  UNPOINT_ARGUMENT_VALUE,    /* `size` bytes at `data`. If `number` says what they are, they are converted */
  UNPOINT_ARGUMENT_IMAGE,    /* `image` */
  UNPOINT_ARGUMENT_SAMPLER,  /* `data` is a string of modes, such as "linear,repeat" */
  UNPOINT_ARGUMENT_WORKGROUP /* `size` bytes of workgroup memory */
} UnpointArgumentKind;

typedef enum UnpointNumber {
  UNPOINT_NUMBER_NONE,
  UNPOINT_NUMBER_SIGNED,
  UNPOINT_NUMBER_UNSIGNED,
  UNPOINT_NUMBER_FLOAT
} UnpointNumber;

typedef struct UnpointArgument {
  UnpointArgumentKind kind;
  UnpointNumber number;
  const char *name; /* of the parameter. With null, it is the one at this argument's position */
  const void *data;
  size_t size;
  const UnpointBuffer *buffer;
  const UnpointImage *image;
} UnpointArgument;

typedef struct UnpointGrid {
  uint32_t dimensions;        /* 1 to 3; the rest of each array is not read */
  uint32_t threads[3];        /* exactly so many run; the last workgroups may be partial */
  uint32_t workgroup_size[3]; /* zeros for the kernel's own */
  uint32_t offset[3];         /* the first global id */
} UnpointGrid;

typedef enum UnpointEffect {
  UNPOINT_EFFECT_PRINTS = 1,
  UNPOINT_EFFECT_SHARES_STATICS = 2,
  UNPOINT_EFFECT_SHARES_HEAP = 4 /* it may follow a pointer to a block that an earlier launch left */
} UnpointEffect;

/* Compiles the kernel for such a launch, and makes none. For each argument, `written` gets 1 if the kernel may write it
 * or one that it overlaps, and else 0. `effects` gets the sum of those that it may have. Either may be null. */
UnpointStatus unpoint_program_prepare(UnpointProgram *program, const char *kernel, const UnpointGrid *grid,
                                      const UnpointArgument *arguments, size_t count, uint8_t *written,
                                      uint32_t *effects);

/* Queues. A call returns once it has copied what it was given, and the work may start only at the next flush. */

UnpointStatus unpoint_queue_create(UnpointDevice *device, UnpointQueue **queue);
/* Waits for its work, and delivers what that printed. */
void unpoint_queue_destroy(UnpointQueue *queue);

typedef enum UnpointOutput { UNPOINT_OUTPUT_PRINTED, UNPOINT_OUTPUT_WARNING } UnpointOutput;
/* Gets what kernels print, and warnings about them. Without one they go to stdout and stderr. */
void unpoint_queue_set_output(UnpointQueue *queue,
                              void (*output)(void *user, UnpointOutput kind, const char *text, size_t size),
                              void *user);

UnpointStatus unpoint_queue_launch(UnpointQueue *queue, UnpointProgram *program, const char *kernel,
                                   const UnpointGrid *grid, const UnpointArgument *arguments, size_t count);
/* These two change the start of `to`. */
UnpointStatus unpoint_queue_write(UnpointQueue *queue, const UnpointBuffer *to, const void *data, size_t size);
UnpointStatus unpoint_queue_copy(UnpointQueue *queue, const UnpointBuffer *to, const UnpointBuffer *from);
/* The view must be whole, aligned words. */
UnpointStatus unpoint_queue_fill(UnpointQueue *queue, const UnpointBuffer *to, uint32_t word);
/* `size` must be the image's. */
UnpointStatus unpoint_queue_write_image(UnpointQueue *queue, const UnpointImage *to, const void *data, size_t size);
UnpointStatus unpoint_queue_flush(UnpointQueue *queue);

/* These three wait for all the queue's work, and deliver what it printed. They give UNPOINT_TRAPPED, once, if a kernel
 * has trapped since the last of them; the data is read all the same. */
UnpointStatus unpoint_queue_synchronize(UnpointQueue *queue);
UnpointStatus unpoint_queue_read(UnpointQueue *queue, const UnpointBuffer *from, void *data, size_t size);
UnpointStatus unpoint_queue_read_image(UnpointQueue *queue, const UnpointImage *from, void *data, size_t size);

/* Events. */

/* Marks the end of the work so far, and flushes. */
UnpointStatus unpoint_queue_mark(UnpointQueue *queue, UnpointEvent **event);
/* The queue's later work follows the event. Nothing else orders two queues. */
UnpointStatus unpoint_queue_follow(UnpointQueue *queue, const UnpointEvent *event);
void unpoint_event_destroy(UnpointEvent *event);
/* Sets `done` to 1 or 0, without waiting. */
UnpointStatus unpoint_event_poll(const UnpointEvent *event, int *done);
UnpointStatus unpoint_event_wait(const UnpointEvent *event);
/* Waits for both, and gives the time between them by the device's clock. */
UnpointStatus unpoint_event_seconds(const UnpointEvent *start, const UnpointEvent *end, double *seconds);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
