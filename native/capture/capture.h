// The library that `bench capture` loads into a program. It needs only the C library: the little that it
// uses of OpenCL's interface is declared here.
//
// It writes to the folder that OPENCL_BENCH_CAPTURE names, which src/commands/capture/record.ts reads:
//   bytes             how many bytes `data` holds, as a 64-bit number
//   data/HASH         sources and contents of buffers, each once
//   kernels/HASH/     a kernel of one source and set of options: `kernel.json`, `tally` and `launch.json`
// Several processes may share it. A file is complete once it has its name, so a crash damages none.

#define _GNU_SOURCE
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef void *Handle;
typedef uint32_t Count;
typedef int32_t Status;

/** The last three parameters of every command, and of every query. */
#define EVENTS Count waits, const Handle *waited, Handle *event
#define ANSWER Count name, size_t size, void *value, size_t *written

/** The loader's functions that this library replaces with its own. */
#define REPLACED(F) \
  F(Handle, clCreateCommandQueue, (Handle, Handle, uint64_t, Status *)) \
  F(Handle, clCreateCommandQueueWithProperties, (Handle, Handle, const uint64_t *, Status *)) \
  F(Status, clFinish, (Handle)) \
  F(Status, clWaitForEvents, (Count, const Handle *)) \
  F(Handle, clCreateUserEvent, (Handle, Status *)) \
  F(Status, clSetUserEventStatus, (Handle, Status)) \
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
  F(Handle, clCreateProgramWithBinary, \
    (Handle, Count, const Handle *, const size_t *, const void **, Status *, Status *)) \
  F(Handle, clCreateProgramWithIL, (Handle, const void *, size_t, Status *)) \
  F(Handle, clCreateKernel, (Handle, const char *, Status *)) \
  F(Status, clCreateKernelsInProgram, (Handle, Count, Handle *, Count *)) \
  F(Handle, clCloneKernel, (Handle, Status *)) \
  F(Status, clSetKernelArg, (Handle, Count, size_t, const void *)) \
  F(Status, clSetKernelArgSVMPointer, (Handle, Count, const void *)) \
  F(Status, clEnqueueNDRangeKernel, \
    (Handle, Handle, Count, const size_t *, const size_t *, const size_t *, EVENTS)) \
  F(Status, clEnqueueTask, (Handle, Handle, EVENTS))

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
  F(Status, clEnqueueMarkerWithWaitList, (Handle, EVENTS)) \
  F(Status, clEnqueueReadBuffer, (Handle, Handle, Count, size_t, size_t, void *, EVENTS)) \
  F(Status, clEnqueueCopyBuffer, (Handle, Handle, Handle, size_t, size_t, size_t, EVENTS)) \
  F(Status, clEnqueueCopyImageToBuffer, (Handle, Handle, Handle, const size_t *, const size_t *, size_t, EVENTS)) \
  F(Status, clFlush, (Handle)) \
  F(Status, clRetainEvent, (Handle)) \
  F(Status, clReleaseEvent, (Handle)) \
  F(Status, clReleaseMemObject, (Handle))

#define EXPORTED __attribute__((visibility("default")))
#define DECLARE(result, name, parameters) EXPORTED result name parameters;
REPLACED(DECLARE)

/** Asks for a value of a fixed size, and gives zero where the driver has none. */
#define QUERY(type, function, object, name) \
  ({ type answer = 0; loader()->function(object, name, sizeof answer, &answer, NULL); answer; })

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

/** In a file that all processes share. */
typedef struct {
  uint64_t launches, timed, nanoseconds, claimed;
} Tally;

typedef struct {
  const char *folder;
  /** Globs on the names of the kernels to keep, with spaces between. */
  const char *kernels;
  uint64_t launch, most_bytes;
} Settings;

typedef struct {
  FILE *stream;
  char *text;
  size_t size;
} Text;

extern Settings settings;

Hash hash_of(const void *data, size_t size);
/** Keeps bytes under their hash, and gives 0 or an errno. */
int store(const void *data, size_t size, Hash *hash);
/** The same under the limit on data, past which it gives EFBIG. `added` says whether they were not there yet. */
int store_limited(const void *data, size_t size, Hash *hash, bool *added);
/** Removes what `store_limited` has added, and frees its room. */
void discard(Hash hash, size_t size);
/** Makes a kernel's folder. Nothing if that fails. */
Tally *open_tally(Hash kernel);
void begin_text(Text *text);
void put_string(Text *text, const char *string);
/** Writes the text to a kernel's folder, and frees it. */
void save_text(Text *text, Hash kernel, const char *name);

// objects.c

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

typedef struct {
  Hash id;
  char *name;
  const Origin *origin;
  /** Opened at its first launch. */
  Tally *tally;
  bool wanted;
  Count count;
  Argument *arguments;
} Kernel;

typedef struct {
  Count normalized, addressing, filter;
} Sampler;

typedef enum { PROGRAM, BINARY, KERNEL, MEMORY, SAMPLER } Kind;

/** What is known of an object of this kind; nothing if the handle is none. */
void *find(Kind kind, Handle handle);

// snapshot.c

typedef struct {
  Handle queue;
  Kernel *kernel;
  Count dimensions;
  const size_t *offset, *global, *local;
} Launch;

typedef struct Snapshot Snapshot;

/** Keeps what a launch's buffers hold ahead of it. All that it waits for must have ended. */
Snapshot *begin_snapshot(const Launch *launch, uint64_t number);
/** Keeps what they hold after it, and frees the snapshot. `status` is the launch's, or 0 if it ended well. */
void end_snapshot(Snapshot *snapshot, Status status);
void save_fault(const Kernel *kernel, const char *fault, long code);
