// The commands of a queue. Each is logged, and some are kept.

#include "capture.h"

enum { QUEUE_PROPERTIES = 0x1093, QUEUE_PROFILING = 1 << 1, IMAGE_ELEMENT_SIZE = 0x1111, MAP_READ = 1 };
enum { MOST_PROPERTIES = 64 };

// Queues. Events have times only on a queue that profiles.

Handle clCreateCommandQueue(Handle context, Handle device, uint64_t properties, Status *status) {
  return loader()->clCreateCommandQueue(context, device, properties | QUEUE_PROFILING, status);
}

Handle clCreateCommandQueueWithProperties(Handle context, Handle device, const uint64_t *given, Status *status) {
  uint64_t properties[MOST_PROPERTIES] = {QUEUE_PROPERTIES, QUEUE_PROFILING};
  for (int at = 0, end = 2; given && given[at] && end + 2 < MOST_PROPERTIES; at += 2) {
    if (given[at] == QUEUE_PROPERTIES) properties[1] |= given[at + 1];
    else {
      properties[end++] = given[at];
      properties[end++] = given[at + 1];
    }
  }
  return loader()->clCreateCommandQueueWithProperties(context, device, properties, status);
}

/** The commands of a command buffer never pass here, and the user is to be told. */
void *clGetExtensionFunctionAddressForPlatform(Handle platform, const char *name) {
  void *found = loader()->clGetExtensionFunctionAddressForPlatform(platform, name);
  if (found && strcmp(name, "clEnqueueCommandBufferKHR") == 0) shared()->command_buffers = 1;
  return found;
}

// Any command

typedef struct {
  Record record;
  Snapshot *snapshot;
  Handle event;
  Count waits;
  const Handle *waited;
  Tally *tally;
  bool watched, untimed;
} Call;

/** A driver may call the program back during a command, and a library that passes calls on comes here twice. */
static __thread bool inside;

static size_t bytes_in(Area area) {
  size_t units = area.size[0] * area.size[1] * area.size[2];
  if (area.sparse || !area.size[1]) return area.sparse ? area.sparse : area.size[0];
  return units * QUERY(size_t, clGetImageInfo, area.memory, IMAGE_ELEMENT_SIZE);
}

static Call begin(const Command *command, Count waits, const Handle *waited) {
  Call call = {.waits = waits, .waited = waited, .watched = !inside && command->action && *settings.folder};
  if (!call.watched) return call;
  inside = true;
  call.untimed = command->untimed;
  call.tally = command->kernel ? command->kernel->tally : NULL;
  Choice choice = choose(command);
  if (choice.number) call.snapshot = begin_snapshot(command, choice, &call.waits, &call.waited);
  call.record = (Record){
    .action = command->action,
    .kernel = command->kernel ? number_in(command->kernel->id) : 0,
    .amount = command->kernel ? command->shape.key : bytes_in(command->to.memory ? command->to : command->from),
    .owner = (uintptr_t)command->queue,
    .called = now(),
    .queued = command->untimed,
  };
  return call;
}

static Status end(Call *call, Status status, Handle *event) {
  if (status == 0 && event) *event = call->event;
  if (!call->watched) {
    if (status == 0 && !event) loader()->clReleaseEvent(call->event);
    return status;
  }
  call->record.returned = now();
  if (call->snapshot) end_snapshot(call->snapshot, status, call->event);
  if (status == 0 && event) loader()->clRetainEvent(call->event);
  if (status == 0) log_record(call->record, call->event, call->tally);
  // A read often stands in for a wait.
  if (call->record.action == DOWNLOAD) collect_times();
  inside = false;
  return status;
}

#define OWN_EVENTS call.waits, call.waited, call.untimed ? NULL : &call.event
/** The body of a command's function: `described` is a `Command`, and the rest are the driver's function and its arguments. */
#define PERFORM(described, function, ...) \
  Call call = begin(&described, waits, waited); \
  return end(&call, loader()->function(queue, __VA_ARGS__, OWN_EVENTS), event)

// Launches

Status clEnqueueNDRangeKernel(Handle queue, Handle kernel, Count dimensions, Sizes offset, Sizes global, Sizes local,
                              EVENTS) {
  Command command = {LAUNCH, queue, find(KERNEL, kernel), dimensions, offset, global, local, {0}, {0}, {0}, false};
  bool empty = !global || dimensions < 1 || dimensions > 3;
  for (Count side = 0; !empty && side < dimensions; side++) empty = global[side] == 0;
  if (empty || !command.kernel || !introduce(command.kernel)) command.action = 0;
  if (command.action && settings.mode != TRACE) command.shape = shape_of(&command);
  command.untimed = command.action && !event && is_passed_over(command.kernel->tally);
  size_t sizes[2][3];
  if (command.action && command.kernel->changes && !inside) change_launch(&command, sizes);
  PERFORM(command, clEnqueueNDRangeKernel, kernel, dimensions, offset, command.global, command.local);
}

Status clEnqueueTask(Handle queue, Handle kernel, EVENTS) {
  const size_t one = 1;
  return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, waits, waited, event);
}

// Transfers

#define FROM(area) ((Command){.action = DOWNLOAD, .queue = queue, .from = area})
#define TO(what, area) ((Command){.action = what, .queue = queue, .to = area})
#define BETWEEN(source, target) ((Command){.action = COPY, .queue = queue, .from = source, .to = target})

static Area stretch(Handle buffer, size_t offset, size_t size) { return (Area){buffer, {offset}, {size}, 0}; }

static Area pixels(Handle image, Sizes origin, Sizes size) {
  Area area = {.memory = image};
  if (origin && size) memcpy(area.origin, origin, sizeof area.origin), memcpy(area.size, size, sizeof area.size);
  return area;
}

/** The stretch from a rectangle's first byte to its last. */
static Area rectangle(Handle buffer, Sizes origin, Sizes size, size_t row, size_t slice) {
  if (!origin || !size) return stretch(buffer, 0, 0);
  row = row ? row : size[0];
  slice = slice ? slice : row * size[1];
  Area area = stretch(buffer, origin[0] + origin[1] * row + origin[2] * slice, size[0] + (size[1] - 1) * row + (size[2] - 1) * slice);
  if (area.size[0] != size[0] * size[1] * size[2]) area.sparse = size[0] * size[1] * size[2];
  return area;
}

Status clEnqueueReadBuffer(Handle queue, Handle buffer, Count blocks, size_t offset, size_t size, void *host, EVENTS) {
  PERFORM(FROM(stretch(buffer, offset, size)), clEnqueueReadBuffer, buffer, blocks, offset, size, host);
}

Status clEnqueueWriteBuffer(Handle queue, Handle buffer, Count blocks, size_t offset, size_t size, const void *host, EVENTS) {
  PERFORM(TO(UPLOAD, stretch(buffer, offset, size)), clEnqueueWriteBuffer, buffer, blocks, offset, size, host);
}

Status clEnqueueFillBuffer(Handle queue, Handle buffer, const void *pattern, size_t length, size_t offset, size_t size, EVENTS) {
  PERFORM(TO(FILL, stretch(buffer, offset, size)), clEnqueueFillBuffer, buffer, pattern, length, offset, size);
}

Status clEnqueueCopyBuffer(Handle queue, Handle source, Handle target, size_t from, size_t to, size_t size, EVENTS) {
  PERFORM(BETWEEN(stretch(source, from, size), stretch(target, to, size)), clEnqueueCopyBuffer, source, target, from, to, size);
}

Status clEnqueueReadBufferRect(Handle queue, Handle buffer, Count blocks, Sizes origin, Sizes host_origin, Sizes size,
                               size_t row, size_t slice, size_t host_row, size_t host_slice, void *host, EVENTS) {
  PERFORM(FROM(rectangle(buffer, origin, size, row, slice)), clEnqueueReadBufferRect, buffer, blocks, origin, host_origin,
          size, row, slice, host_row, host_slice, host);
}

Status clEnqueueWriteBufferRect(Handle queue, Handle buffer, Count blocks, Sizes origin, Sizes host_origin, Sizes size,
                                size_t row, size_t slice, size_t host_row, size_t host_slice, const void *host, EVENTS) {
  PERFORM(TO(UPLOAD, rectangle(buffer, origin, size, row, slice)), clEnqueueWriteBufferRect, buffer, blocks, origin,
          host_origin, size, row, slice, host_row, host_slice, host);
}

Status clEnqueueCopyBufferRect(Handle queue, Handle source, Handle target, Sizes from, Sizes to, Sizes size, size_t row,
                               size_t slice, size_t target_row, size_t target_slice, EVENTS) {
  PERFORM(BETWEEN(rectangle(source, from, size, row, slice), rectangle(target, to, size, target_row, target_slice)),
          clEnqueueCopyBufferRect, source, target, from, to, size, row, slice, target_row, target_slice);
}

Status clEnqueueReadImage(Handle queue, Handle image, Count blocks, Sizes origin, Sizes size, size_t row, size_t slice,
                          void *host, EVENTS) {
  PERFORM(FROM(pixels(image, origin, size)), clEnqueueReadImage, image, blocks, origin, size, row, slice, host);
}

Status clEnqueueWriteImage(Handle queue, Handle image, Count blocks, Sizes origin, Sizes size, size_t row, size_t slice,
                           const void *host, EVENTS) {
  PERFORM(TO(UPLOAD, pixels(image, origin, size)), clEnqueueWriteImage, image, blocks, origin, size, row, slice, host);
}

Status clEnqueueFillImage(Handle queue, Handle image, const void *colour, Sizes origin, Sizes size, EVENTS) {
  PERFORM(TO(FILL, pixels(image, origin, size)), clEnqueueFillImage, image, colour, origin, size);
}

Status clEnqueueCopyImage(Handle queue, Handle source, Handle target, Sizes from, Sizes to, Sizes size, EVENTS) {
  PERFORM(BETWEEN(pixels(source, from, size), pixels(target, to, size)), clEnqueueCopyImage, source, target, from, to, size);
}

Status clEnqueueCopyImageToBuffer(Handle queue, Handle image, Handle buffer, Sizes origin, Sizes size, size_t offset, EVENTS) {
  Area area = pixels(image, origin, size);
  PERFORM(BETWEEN(area, stretch(buffer, offset, bytes_in(area))), clEnqueueCopyImageToBuffer, image, buffer, origin, size, offset);
}

Status clEnqueueCopyBufferToImage(Handle queue, Handle buffer, Handle image, size_t offset, Sizes origin, Sizes size, EVENTS) {
  Area area = pixels(image, origin, size);
  PERFORM(BETWEEN(stretch(buffer, offset, bytes_in(area)), area), clEnqueueCopyBufferToImage, buffer, image, offset, origin, size);
}

// A map for reading counts as a download, and the end of one for writing as an upload.

static Call begin_map(Handle queue, Area area, uint64_t flags, Count waits, const Handle *waited) {
  return begin(flags & MAP_READ ? &FROM(area) : &(Command){0}, waits, waited);
}

/** No object has an odd address. */
static Handle key_of_mapping(Handle memory, void *pointer) { return (Handle)(((uintptr_t)memory * 31 ^ (uintptr_t)pointer) | 1); }

static void *end_map(Call *call, void *pointer, Area area, uint64_t flags, Handle *event) {
  if (pointer && flags & ~MAP_READ) remember(MAPPING, key_of_mapping(area.memory, pointer), memcpy(malloc(sizeof area), &area, sizeof area));
  end(call, pointer ? 0 : -1, event);
  return pointer;
}

void *clEnqueueMapBuffer(Handle queue, Handle buffer, Count blocks, uint64_t flags, size_t offset, size_t size, EVENTS,
                         Status *status) {
  Area area = stretch(buffer, offset, size);
  Call call = begin_map(queue, area, flags, waits, waited);
  return end_map(&call, loader()->clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, size, OWN_EVENTS, status), area, flags, event);
}

void *clEnqueueMapImage(Handle queue, Handle image, Count blocks, uint64_t flags, Sizes origin, Sizes size, size_t *row,
                        size_t *slice, EVENTS, Status *status) {
  Area area = pixels(image, origin, size);
  Call call = begin_map(queue, area, flags, waits, waited);
  void *pointer = loader()->clEnqueueMapImage(queue, image, blocks, flags, origin, size, row, slice, OWN_EVENTS, status);
  return end_map(&call, pointer, area, flags, event);
}

Status clEnqueueUnmapMemObject(Handle queue, Handle memory, void *pointer, EVENTS) {
  const Area *written = find(MAPPING, key_of_mapping(memory, pointer));
  Command command = written ? TO(UPLOAD, *written) : (Command){0};
  remember(MAPPING, key_of_mapping(memory, pointer), NULL);
  PERFORM(command, clEnqueueUnmapMemObject, memory, pointer);
}
