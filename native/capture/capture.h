// The library that `bench trace`, `capture` and `inject` load into a program. It needs only the C library: the
// little that it uses of OpenCL's interface is declared here.
//
// It works in the folder that OPENCL_BENCH_CAPTURE names, which src/commands/watch/ prepares and reads:
//   shared            the counters of `Shared`
//   log/PROCESS       a `Record` for each command and build
//   data/HASH         sources and contents of buffers, each once
//   kernels/ID/       a kernel of one source and set of options: `kernel.json` and its `Tally`
//   kept/ID-NUMBER/   one command in full: `command.json`, and a link to each of its contents
//   inject/ID.*       what is to replace a kernel
// Several processes may share it. A file is complete once it has its name, so a crash damages none.
//
// No lock is held during a call of the driver, which may call the program back, and no wait is without a limit.

#define _GNU_SOURCE
#include <limits.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef void *Handle;
typedef uint32_t Count;
typedef int32_t Status;
typedef const size_t *Sizes;

/** The last three parameters of every command, and of every query. */
#define EVENTS Count waits, const Handle *waited, Handle *event
#define ANSWER Count name, size_t size, void *value, size_t *written

/** The loader's functions that this library replaces with its own. */
#define REPLACED(F) \
  F(Handle, clCreateCommandQueue, (Handle, Handle, uint64_t, Status *)) \
  F(Handle, clCreateCommandQueueWithProperties, (Handle, Handle, const uint64_t *, Status *)) \
  F(Status, clFinish, (Handle)) \
  F(Status, clWaitForEvents, (Count, const Handle *)) \
  F(void *, clGetExtensionFunctionAddressForPlatform, (Handle, const char *)) \
  F(Handle, clCreateBuffer, (Handle, uint64_t, size_t, void *, Status *)) \
  F(Handle, clCreateBufferWithProperties, (Handle, const void *, uint64_t, size_t, void *, Status *)) \
  F(Handle, clCreateSubBuffer, (Handle, uint64_t, Count, const void *, Status *)) \
  F(Handle, clCreateImage, (Handle, uint64_t, const void *, const void *, void *, Status *)) \
  F(Handle, clCreateImageWithProperties, \
    (Handle, const void *, uint64_t, const void *, const void *, void *, Status *)) \
  F(Handle, clCreateImage2D, (Handle, uint64_t, const void *, size_t, size_t, size_t, void *, Status *)) \
  F(Handle, clCreateImage3D, \
    (Handle, uint64_t, const void *, size_t, size_t, size_t, size_t, size_t, void *, Status *)) \
  F(Handle, clCreateSampler, (Handle, Count, Count, Count, Status *)) \
  F(Handle, clCreateSamplerWithProperties, (Handle, const void *, Status *)) \
  F(Status, clBuildProgram, (Handle, Count, const Handle *, const char *, void *, void *)) \
  F(Status, clCompileProgram, \
    (Handle, Count, const Handle *, const char *, Count, const Handle *, const char **, void *, void *)) \
  F(Handle, clLinkProgram, \
    (Handle, Count, const Handle *, const char *, Count, const Handle *, void *, void *, Status *)) \
  F(Status, clGetProgramInfo, (Handle, ANSWER)) \
  F(Handle, clCreateProgramWithBinary, (Handle, Count, const Handle *, Sizes, const void **, Status *, Status *)) \
  F(Handle, clCreateProgramWithIL, (Handle, const void *, size_t, Status *)) \
  F(Handle, clCreateKernel, (Handle, const char *, Status *)) \
  F(Status, clCreateKernelsInProgram, (Handle, Count, Handle *, Count *)) \
  F(Handle, clCloneKernel, (Handle, Status *)) \
  F(Status, clSetKernelArg, (Handle, Count, size_t, const void *)) \
  F(Status, clSetKernelArgSVMPointer, (Handle, Count, const void *)) \
  F(Status, clEnqueueNDRangeKernel, (Handle, Handle, Count, Sizes, Sizes, Sizes, EVENTS)) \
  F(Status, clEnqueueTask, (Handle, Handle, EVENTS)) \
  F(Status, clEnqueueReadBuffer, (Handle, Handle, Count, size_t, size_t, void *, EVENTS)) \
  F(Status, clEnqueueWriteBuffer, (Handle, Handle, Count, size_t, size_t, const void *, EVENTS)) \
  F(Status, clEnqueueFillBuffer, (Handle, Handle, const void *, size_t, size_t, size_t, EVENTS)) \
  F(Status, clEnqueueCopyBuffer, (Handle, Handle, Handle, size_t, size_t, size_t, EVENTS)) \
  F(Status, clEnqueueReadBufferRect, \
    (Handle, Handle, Count, Sizes, Sizes, Sizes, size_t, size_t, size_t, size_t, void *, EVENTS)) \
  F(Status, clEnqueueWriteBufferRect, \
    (Handle, Handle, Count, Sizes, Sizes, Sizes, size_t, size_t, size_t, size_t, const void *, EVENTS)) \
  F(Status, clEnqueueCopyBufferRect, \
    (Handle, Handle, Handle, Sizes, Sizes, Sizes, size_t, size_t, size_t, size_t, EVENTS)) \
  F(Status, clEnqueueReadImage, (Handle, Handle, Count, Sizes, Sizes, size_t, size_t, void *, EVENTS)) \
  F(Status, clEnqueueWriteImage, (Handle, Handle, Count, Sizes, Sizes, size_t, size_t, const void *, EVENTS)) \
  F(Status, clEnqueueFillImage, (Handle, Handle, const void *, Sizes, Sizes, EVENTS)) \
  F(Status, clEnqueueCopyImage, (Handle, Handle, Handle, Sizes, Sizes, Sizes, EVENTS)) \
  F(Status, clEnqueueCopyImageToBuffer, (Handle, Handle, Handle, Sizes, Sizes, size_t, EVENTS)) \
  F(Status, clEnqueueCopyBufferToImage, (Handle, Handle, Handle, size_t, Sizes, Sizes, EVENTS)) \
  F(void *, clEnqueueMapBuffer, (Handle, Handle, Count, uint64_t, size_t, size_t, EVENTS, Status *)) \
  F(void *, clEnqueueMapImage, (Handle, Handle, Count, uint64_t, Sizes, Sizes, size_t *, size_t *, EVENTS, Status *)) \
  F(Status, clEnqueueUnmapMemObject, (Handle, Handle, void *, EVENTS))

/** Those that it only calls. */
#define CALLED(F) \
  F(Status, clGetCommandQueueInfo, (Handle, ANSWER)) \
  F(Status, clGetDeviceInfo, (Handle, ANSWER)) \
  F(Status, clGetEventInfo, (Handle, ANSWER)) \
  F(Status, clGetEventProfilingInfo, (Handle, ANSWER)) \
  F(Status, clGetImageInfo, (Handle, ANSWER)) \
  F(Status, clGetKernelInfo, (Handle, ANSWER)) \
  F(Status, clGetMemObjectInfo, (Handle, ANSWER)) \
  F(Status, clGetSamplerInfo, (Handle, ANSWER)) \
  F(Status, clSetMemObjectDestructorCallback, (Handle, void (*)(Handle, void *), void *)) \
  F(Handle, clCreateProgramWithSource, (Handle, Count, const char **, Sizes, Status *)) \
  F(Status, clFlush, (Handle)) \
  F(Status, clRetainEvent, (Handle)) \
  F(Status, clReleaseEvent, (Handle)) \
  F(Status, clReleaseKernel, (Handle)) \
  F(Status, clReleaseMemObject, (Handle))

#define EXPORTED __attribute__((visibility("default")))
#define DECLARE(result, name, parameters) EXPORTED result name parameters;
REPLACED(DECLARE)

/** Asks for a value of a fixed size, and gives zero where the driver has none. */
#define QUERY(type, function, object, name) \
  ({ type answer = 0; loader()->function(object, name, sizeof answer, &answer, NULL); answer; })
#define ADD(counter, amount) __atomic_add_fetch(&(counter), amount, __ATOMIC_SEQ_CST)
#define SWAP(place, value) __atomic_exchange_n(&(place), value, __ATOMIC_SEQ_CST)

enum { EVENT_STATUS = 0x11D3 };

// loader.c

#define MEMBER(result, name, parameters) result(*name) parameters;
typedef struct {
  REPLACED(MEMBER)
  CALLED(MEMBER)
} Loader;

/** The functions of the loader that the program uses. */
const Loader *loader(void);

// store.c

typedef struct {
  char text[33];
} Hash;

typedef struct {
  /** Empty where nothing is to be recorded. */
  const char *folder;
  enum { TRACE, LAUNCHES, SEQUENCE, INJECT } mode;
  /** Globs on the names of the kernels to keep, and the numbers of the launches to keep, with spaces around each. */
  const char *kernels, *launches;
  uint64_t most_bytes;
  int watcher;
} Settings;

typedef struct {
  /** The bytes in `data`: of each kernel's first launch, and of all others. */
  uint64_t bytes[2];
  /** Of a sequence: its process, how many commands and launches it has had, and whether one could not be kept. */
  uint64_t process, commands, launches, broken;
  uint64_t command_buffers;
} Shared;

typedef struct {
  FILE *stream;
  char *text;
  size_t size;
} Text;

extern Settings settings;

uint64_t now(void);
Hash hash_of(const void *data, size_t size);
uint64_t number_in(Hash hash);
/** A path within the folder. */
__attribute__((format(printf, 2, 3))) char *path_of(char path[PATH_MAX], const char *format, ...);
/** Part of a file, which outlasts a crash. Nothing if that fails. */
void *map_file(const char *path, size_t offset, size_t size);
Shared *shared(void);
/** Keeps bytes under their hash, and gives 0 or an errno. */
int store(const void *data, size_t size, Hash *hash);
/** The same for a kept command, within one of the two limits on data, past which it gives EFBIG. */
int store_for(const char *kept, bool further, const void *data, size_t size, Hash *hash);
/** Removes a kept command, and the data that no other has. */
void discard(const char *kept, bool further);
void begin_text(Text *text);
void put_string(Text *text, const char *string);
void put_sizes(Text *text, const char *name, Sizes sizes, Count count);
/** Writes the text to a file, and frees it. */
void save_text(Text *text, const char *path);

// objects.c

typedef enum { PROGRAM, BINARY, KERNEL, MEMORY, SAMPLER, MAPPING } Kind;

typedef struct {
  /** Drivers give a handle out again, so each has a number too. */
  uint64_t serial;
  size_t size;
  /** Of a sequence: the latest stretch in which its contents were kept. */
  uint64_t stretch;
} Memory;

typedef struct {
  Count normalized, addressing, filter;
} Sampler;

/** What is known of an object of this kind; nothing if the handle is none. */
void *find(Kind kind, Handle handle);
/** Replaces what was known of a handle, and frees that unless it is an `Origin`. With nothing known, forgets it. */
void remember(Kind kind, Handle handle, void *known);

// programs.c

typedef struct {
  /** Empty where the program has no source. */
  Hash source;
  char *options, *folder;
} Origin;

typedef struct {
  enum { UNSET, BYTES, LOCAL, SHARED_VIRTUAL } kind;
  size_t size;
  unsigned char *bytes;
} Argument;

/** Launches of the same sizes, on buffers of the same sizes, with the same switches. `kept` is the number of the one that is kept. */
typedef struct {
  uint64_t key, items, launches, kept;
} Shape;

enum { SHAPES = 12 };
typedef struct {
  /** `misfits` could not have the injected work-group size. `brief` counts the latest timed launches that were all so. */
  uint64_t launches, misfits, first_kept, brief;
  Shape shapes[SHAPES];
} Tally;

/** How an injected kernel's launches differ. A ratio is a numerator and a denominator. */
typedef struct {
  uint64_t sets_local, local[3], global_ratios[3][2], local_memory_ratios[][2];
} Changes;

typedef struct {
  Hash id;
  char *name;
  const Origin *origin;
  const Changes *changes;
  /** Opened at its first launch. */
  Tally *tally;
  bool wanted;
  Count count;
  Argument arguments[];
} Kernel;

/** Gives a kernel its tally at its first launch, and says whether it has one. */
bool introduce(Kernel *kernel);
/** The argument's bytes as a handle, which they may or may not be. */
Handle handle_in(const Argument *argument);

// inject.c

/** Where a kernel is to be replaced, gives the new one in its place and sets its `changes`. */
Handle replacement_of(Handle handle, Handle program, Kernel *kernel);

// commands.c

typedef enum { LAUNCH = 1, UPLOAD, DOWNLOAD, COPY, FILL, BUILD, WAIT } Action;

/** Part of a memory object: of an image in pixels, and of a buffer in bytes along the first side. */
typedef struct {
  Handle memory;
  size_t origin[3], size[3];
  /** Of a rectangle in a buffer, the bytes within it. */
  size_t sparse;
} Area;

typedef struct {
  Action action;
  Handle queue;
  Kernel *kernel;
  Count dimensions;
  Sizes offset, global, local;
  Area from, to;
  /** As the program gave it, before any edit. A trace has none. */
  Shape shape;
  bool untimed;
} Command;

/** Applies an injected kernel's changes to a launch, whose sizes then lie in `sizes`. */
void change_launch(Command *command, size_t sizes[2][3]);

// log.c

/** Times are in nanoseconds: `called` and `returned` on the host's clock, and the rest on the device's. */
typedef struct {
  /** `amount` is a transfer's bytes, or the key of a launch's shape. `owner` is a queue, or else a thread.
      `queued` is 1 for a launch that was passed over. */
  uint64_t action, kernel, amount, owner, called, returned, queued, start, end;
} Record;

/** Takes over the event, if there is one. */
void log_record(Record record, Handle event, Tally *tally);
/** Whether a trace does without this launch's time. */
bool is_passed_over(const Tally *tally);
void log_build(uint64_t called);
/** Enters the times of the commands that have ended. */
void collect_times(void);

// choose.c

typedef struct {
  /** 0 where the command is not to be kept. */
  uint64_t number, shape;
  /** Whether the kernel has another launch kept already, and where this one is entered to replace an earlier one. */
  bool further;
  uint64_t *place;
} Choice;

Shape shape_of(const Command *command);
Choice choose(const Command *command);

// snapshot.c

typedef struct Snapshot Snapshot;

/** Has the command's memory read ahead of it, and gives the events that the command must then wait for. */
Snapshot *begin_snapshot(const Command *command, Choice choice, Count *waits, const Handle **waited);
/** Has it read after `event`, or gives up on a `status` other than 0. */
void end_snapshot(Snapshot *snapshot, Status status, Handle event);
/** Saves the snapshots whose reads have ended since. */
void finish_snapshots(void);
