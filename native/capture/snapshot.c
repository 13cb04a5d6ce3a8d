// One launch in full: its sizes, its arguments, and what its buffers and images hold before and after it.

#include "capture.h"
#include <errno.h>
#include <inttypes.h>

enum {
  QUEUE_DEVICE = 0x1091, DEVICE_NAME = 0x102B,
  MEM_TYPE = 0x1100, MEM_FLAGS = 0x1101, MEM_SIZE = 0x1102, MEM_CONTEXT = 0x1106, MEM_PARENT = 0x1107, MEM_OFFSET = 0x1108,
  OBJECT_BUFFER = 0x10F0, OBJECT_IMAGE_2D = 0x10F1, OBJECT_IMAGE_3D = 0x10F2, OBJECT_IMAGE_1D = 0x10F4,
  IMAGE_FORMAT = 0x1110, IMAGE_ELEMENT_SIZE = 0x1111, IMAGE_WIDTH = 0x1114,
  HOST_CANNOT_READ = 1 << 7 | 1 << 9,
};

typedef struct {
  Handle handle;
  Count type;
  uint64_t flags;
  size_t size, shape[3];
  /** Its contents before the launch and after it, and whether this snapshot was the first to store each. */
  Hash contents[2];
  bool added[2];
} Memory;

struct Snapshot {
  Launch launch;
  uint64_t number;
  const char *fault;
  long code;
  Count count;
  Memory memories[];
};

void save_fault(const Kernel *kernel, const char *fault, long code) {
  Text text;
  begin_text(&text);
  fprintf(text.stream, "{\"fault\":\"%s\",\"code\":%ld}", fault, code);
  save_text(&text, kernel->id, "launch.json");
}

/** The argument's bytes as a handle, which they may or may not be. */
static Handle handle_in(const Argument *argument) {
  Handle handle = NULL;
  if (argument->kind == BYTES && argument->size == sizeof handle) memcpy(&handle, argument->bytes, sizeof handle);
  return handle;
}

static Count place_of(const Snapshot *snapshot, Handle handle) {
  Count place = 0;
  while (place < snapshot->count && snapshot->memories[place].handle != handle) place++;
  return place;
}

/** Its size is 0 where it is of a kind that no suite has, such as an array of images. */
static Memory describe_memory(Handle handle) {
  Memory memory = {.handle = handle, .type = QUERY(Count, clGetMemObjectInfo, handle, MEM_TYPE)};
  memory.flags = QUERY(uint64_t, clGetMemObjectInfo, handle, MEM_FLAGS);
  if (memory.type == OBJECT_BUFFER) memory.size = QUERY(size_t, clGetMemObjectInfo, handle, MEM_SIZE);
  if (memory.type != OBJECT_IMAGE_1D && memory.type != OBJECT_IMAGE_2D && memory.type != OBJECT_IMAGE_3D) return memory;
  memory.size = QUERY(size_t, clGetImageInfo, handle, IMAGE_ELEMENT_SIZE);
  for (int side = 0; side < 3; side++) {
    size_t length = QUERY(size_t, clGetImageInfo, handle, IMAGE_WIDTH + side);
    memory.size *= memory.shape[side] = length ? length : 1;
  }
  return memory;
}

/** Images, and buffers that the host may not read, go through a buffer of this library's own. */
static Status read_memory(Handle queue, const Memory *memory, void *into) {
  const Loader *cl = loader();
  if (memory->type == OBJECT_BUFFER && !(memory->flags & HOST_CANNOT_READ))
    return cl->clEnqueueReadBuffer(queue, memory->handle, true, 0, memory->size, into, 0, NULL, NULL);
  Status status;
  Handle context = QUERY(Handle, clGetMemObjectInfo, memory->handle, MEM_CONTEXT), copied;
  Handle spare = cl->clCreateBuffer(context, 1, memory->size, NULL, &status);
  if (!spare) return status;
  status = memory->type == OBJECT_BUFFER
    ? cl->clEnqueueCopyBuffer(queue, memory->handle, spare, 0, 0, memory->size, 0, NULL, &copied)
    : cl->clEnqueueCopyImageToBuffer(queue, memory->handle, spare, (size_t[3]){0}, memory->shape, 0, 0, NULL, &copied);
  if (status == 0) {
    status = cl->clEnqueueReadBuffer(queue, spare, true, 0, memory->size, into, 1, &copied, NULL);
    cl->clReleaseEvent(copied);
  }
  cl->clReleaseMemObject(spare);
  return status;
}

static void give_up(Snapshot *snapshot, const char *fault, long code) {
  if (snapshot->fault) return;
  snapshot->fault = fault;
  snapshot->code = code;
}

static void keep_contents(Snapshot *snapshot, bool after) {
  for (Count at = 0; at < snapshot->count && !snapshot->fault; at++) {
    Memory *memory = &snapshot->memories[at];
    if (memory->size == 0) continue;
    void *contents = malloc(memory->size);
    Status status = contents ? read_memory(snapshot->launch.queue, memory, contents) : 0;
    int error = contents ? 0 : ENOMEM;
    if (contents && !status) error = store_limited(contents, memory->size, &memory->contents[after], &memory->added[after]);
    if (status) give_up(snapshot, "unreadable", status);
    if (error) give_up(snapshot, error == EFBIG ? "too-large" : "unsaved", error == EFBIG ? snapshot->code : error);
    free(contents);
  }
}

Snapshot *begin_snapshot(const Launch *launch, uint64_t number) {
  const Kernel *kernel = launch->kernel;
  Snapshot *snapshot = calloc(1, sizeof *snapshot + kernel->count * sizeof(Memory));
  snapshot->launch = *launch;
  snapshot->number = number;
  size_t largest = 0;
  for (Count at = 0; at < kernel->count; at++) {
    Handle handle = handle_in(&kernel->arguments[at]);
    if (!find(MEMORY, handle) || place_of(snapshot, handle) < snapshot->count) continue;
    Memory memory = snapshot->memories[snapshot->count++] = describe_memory(handle);
    // Until there is a fault, `code` holds the bytes of all the buffers, for the fault `too-large`.
    snapshot->code += memory.size;
    if (memory.size > largest) largest = memory.size;
  }
  if (largest > settings.most_bytes) give_up(snapshot, "too-large", snapshot->code);
  save_fault(kernel, "unfinished", 0);
  keep_contents(snapshot, false);
  return snapshot;
}

static void put_sizes(Text *text, const char *name, const size_t *sizes, Count count) {
  if (!sizes) return;
  fprintf(text->stream, ",\"%s\":", name);
  for (Count at = 0; at < count; at++) fprintf(text->stream, "%c%zu", at ? ',' : '[', sizes[at]);
  fputc(']', text->stream);
}

static void put_argument(Text *text, const Snapshot *snapshot, const Argument *argument) {
  static const char *const kinds[] = {"unset", "bytes", "local", "svm"};
  fprintf(text->stream, "{\"kind\":\"%s\",\"size\":%zu,\"hex\":\"", kinds[argument->kind], argument->size);
  for (size_t at = 0; argument->kind == BYTES && at < argument->size; at++)
    fprintf(text->stream, "%02x", argument->bytes[at]);
  fputc('"', text->stream);
  Count place = place_of(snapshot, handle_in(argument));
  if (place < snapshot->count) fprintf(text->stream, ",\"memory\":%u", place);
  const Sampler *sampler = find(SAMPLER, handle_in(argument));
  if (sampler) fprintf(text->stream, ",\"sampler\":[%u,%u,%u]", sampler->normalized, sampler->addressing, sampler->filter);
  fputc('}', text->stream);
}

static void put_memory(Text *text, const Memory *memory) {
  Handle parent = QUERY(Handle, clGetMemObjectInfo, memory->handle, MEM_PARENT);
  fprintf(text->stream, "{\"flags\":%" PRIu64 ",\"size\":%zu,\"whole\":\"%p\",\"offset\":%zu,\"before\":\"%s\",\"after\":\"%s\"",
          memory->flags, memory->size, parent ? parent : memory->handle,
          QUERY(size_t, clGetMemObjectInfo, memory->handle, MEM_OFFSET), memory->contents[0].text, memory->contents[1].text);
  if (memory->shape[0]) {
    Count format[2] = {0};
    loader()->clGetImageInfo(memory->handle, IMAGE_FORMAT, sizeof format, format, NULL);
    fprintf(text->stream, ",\"format\":[%u,%u]", format[0], format[1]);
    put_sizes(text, "shape", memory->shape, memory->type == OBJECT_IMAGE_3D ? 3 : memory->type == OBJECT_IMAGE_2D ? 2 : 1);
  }
  fputc('}', text->stream);
}

static void save_launch(const Snapshot *snapshot) {
  const Launch *launch = &snapshot->launch;
  char device[1024] = "";
  Handle handle = QUERY(Handle, clGetCommandQueueInfo, launch->queue, QUEUE_DEVICE);
  loader()->clGetDeviceInfo(handle, DEVICE_NAME, sizeof device - 1, device, NULL);
  Text text;
  begin_text(&text);
  fprintf(text.stream, "{\"number\":%" PRIu64 ",\"device\":", snapshot->number);
  put_string(&text, device);
  put_sizes(&text, "global", launch->global, launch->dimensions);
  put_sizes(&text, "local", launch->local, launch->dimensions);
  put_sizes(&text, "offset", launch->offset, launch->dimensions);
  fputs(",\"args\":[", text.stream);
  for (Count at = 0; at < launch->kernel->count; at++) {
    if (at) fputc(',', text.stream);
    put_argument(&text, snapshot, &launch->kernel->arguments[at]);
  }
  fputs("],\"memories\":[", text.stream);
  for (Count at = 0; at < snapshot->count; at++) {
    if (at) fputc(',', text.stream);
    put_memory(&text, &snapshot->memories[at]);
  }
  fputs("]}", text.stream);
  save_text(&text, launch->kernel->id, "launch.json");
}

void end_snapshot(Snapshot *snapshot, Status status) {
  if (status) give_up(snapshot, "failed", status);
  keep_contents(snapshot, true);
  if (snapshot->fault) save_fault(snapshot->launch.kernel, snapshot->fault, snapshot->code);
  else save_launch(snapshot);
  // A launch that is not kept must leave the room to later ones.
  for (Memory *memory = snapshot->memories; snapshot->fault && memory < snapshot->memories + snapshot->count; memory++)
    for (int after = 0; after < 2; after++)
      if (memory->added[after]) discard(memory->contents[after], memory->size);
  free(snapshot);
}
