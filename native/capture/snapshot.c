// One command in full: its sizes, its arguments, and what its buffers and images hold before and after it.
//
// The reads go into the command's queue around it. The program is held until they end, but not for long: it may be
// in a callback, or be what the command waits for.

#include "capture.h"
#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
  QUEUE_DEVICE = 0x1091, DEVICE_NAME = 0x102B,
  MEM_TYPE = 0x1100, MEM_FLAGS = 0x1101, MEM_SIZE = 0x1102, MEM_CONTEXT = 0x1106, MEM_PARENT = 0x1107, MEM_OFFSET = 0x1108,
  OBJECT_BUFFER = 0x10F0, OBJECT_IMAGE_2D = 0x10F1, OBJECT_IMAGE_3D = 0x10F2, OBJECT_IMAGE_1D = 0x10F4,
  OBJECT_IMAGE_1D_BUFFER = 0x10F6,
  IMAGE_FORMAT = 0x1110, IMAGE_ELEMENT_SIZE = 0x1111, IMAGE_WIDTH = 0x1114, IMAGE_BUFFER = 0x1118,
  HOST_CANNOT_READ = 1 << 7 | 1 << 9,
};
/** How long the program is held, and how often in vain before it is held no longer. */
enum { PATIENCE_MS = 1000, STALLS = 4 };
enum { BEFORE, AFTER };

typedef struct {
  Handle handle;
  Count type;
  uint64_t flags;
  /** 0 where it is of a kind that no suite has, such as an array of images. */
  size_t size, shape[3];
  bool wanted[2];
  void *contents[2];
  Handle reads[2];
} Held;

struct Snapshot {
  Choice choice;
  Handle queue, *waited;
  char kernel[sizeof(Hash)], name[64];
  Tally *tally;
  Text text;
  const char *fault;
  long code;
  size_t bytes;
  Snapshot *next;
  Count count;
  Held held[];
};

/** Of a sequence: counts the times that the host has read back. */
static uint64_t stretch = 1;

static Held describe(Handle handle) {
  Held held = {.handle = handle, .type = QUERY(Count, clGetMemObjectInfo, handle, MEM_TYPE)};
  Count type = held.type;
  held.flags = QUERY(uint64_t, clGetMemObjectInfo, handle, MEM_FLAGS);
  if (type == OBJECT_BUFFER) held.size = QUERY(size_t, clGetMemObjectInfo, handle, MEM_SIZE);
  if (type != OBJECT_IMAGE_1D && type != OBJECT_IMAGE_1D_BUFFER && type != OBJECT_IMAGE_2D && type != OBJECT_IMAGE_3D) return held;
  held.size = QUERY(size_t, clGetImageInfo, handle, IMAGE_ELEMENT_SIZE);
  for (int side = 0; side < 3; side++) held.size *= held.shape[side] = QUERY(size_t, clGetImageInfo, handle, IMAGE_WIDTH + side) ?: 1;
  return held;
}

/** The buffer that has a sub-buffer's or an image's memory, and where that begins in it. */
static Handle whole_of(Handle handle, size_t *offset) {
  for (*offset = 0;;) {
    bool image = QUERY(Count, clGetMemObjectInfo, handle, MEM_TYPE) != OBJECT_BUFFER;
    Handle parent = image ? QUERY(Handle, clGetImageInfo, handle, IMAGE_BUFFER) : QUERY(Handle, clGetMemObjectInfo, handle, MEM_PARENT);
    if (!parent) return handle;
    if (!image) *offset += QUERY(size_t, clGetMemObjectInfo, handle, MEM_OFFSET);
    handle = parent;
  }
}

/** Gives its place, or -1 where the handle is no memory. */
static int hold(Snapshot *snapshot, Handle handle) {
  if (!find(MEMORY, handle)) return -1;
  for (Count at = 0; at < snapshot->count; at++)
    if (snapshot->held[at].handle == handle) return at;
  snapshot->held[snapshot->count] = describe(handle);
  return snapshot->count++;
}

/**
 * A launch on its own needs all its memory, before and after. A sequence needs what the host puts in and takes out, and
 * each whole buffer at its first use since the host last read, where a turn of the program may begin.
 */
static int need(Snapshot *snapshot, Handle handle, Action action) {
  int place = hold(snapshot, handle);
  if (place < 0) return place;
  if (settings.mode == LAUNCHES) return snapshot->held[place].wanted[BEFORE] = snapshot->held[place].wanted[AFTER] = true, place;
  size_t offset;
  int whole = hold(snapshot, whole_of(handle, &offset));
  if (whole < 0) return whole;
  Held *held = &snapshot->held[whole];
  Memory *memory = find(MEMORY, held->handle);
  held->wanted[BEFORE] |= SWAP(memory->stretch, stretch) != stretch || action == DOWNLOAD;
  held->wanted[AFTER] |= action == UPLOAD || action == FILL;
  if (action == DOWNLOAD) ADD(stretch, 1);
  return place;
}

static void give_up(Snapshot *snapshot, const char *fault, long code) {
  if (!snapshot->fault) snapshot->fault = fault, snapshot->code = code;
}

/** Images, and buffers that the host may not read, go through a buffer of this library's own. */
static Status start_read(Handle queue, const Held *held, void *into, EVENTS) {
  const Loader *cl = loader();
  if (held->type == OBJECT_BUFFER && !(held->flags & HOST_CANNOT_READ))
    return cl->clEnqueueReadBuffer(queue, held->handle, false, 0, held->size, into, waits, waited, event);
  Status status;
  Handle context = QUERY(Handle, clGetMemObjectInfo, held->handle, MEM_CONTEXT), copied;
  Handle spare = cl->clCreateBuffer(context, 1, held->size, NULL, &status);
  if (!spare) return status;
  // PoCL crashes on a copy from an image over a buffer.
  Handle buffer = held->type == OBJECT_IMAGE_1D_BUFFER ? QUERY(Handle, clGetImageInfo, held->handle, IMAGE_BUFFER) : held->handle;
  status = held->type == OBJECT_BUFFER || buffer != held->handle
    ? cl->clEnqueueCopyBuffer(queue, buffer, spare, 0, 0, held->size, waits, waited, &copied)
    : cl->clEnqueueCopyImageToBuffer(queue, held->handle, spare, (size_t[3]){0}, held->shape, 0, waits, waited, &copied);
  if (status == 0) {
    status = cl->clEnqueueReadBuffer(queue, spare, false, 0, held->size, into, 1, &copied, event);
    cl->clReleaseEvent(copied);
  }
  cl->clReleaseMemObject(spare);
  return status;
}

static void start_reads(Snapshot *snapshot, int when, Count waits, const Handle *waited) {
  for (Held *held = snapshot->held; held < snapshot->held + snapshot->count && !snapshot->fault; held++) {
    if (!held->wanted[when] || held->size == 0) continue;
    Status status = 0;
    if (!(held->contents[when] = malloc(held->size))) give_up(snapshot, "unsaved", ENOMEM);
    else status = start_read(snapshot->queue, held, held->contents[when], waits, waited, &held->reads[when]);
    if (status) held->reads[when] = NULL, give_up(snapshot, "unreadable", status);
  }
}

static void put_launch(Snapshot *snapshot, const Command *command) {
  static const char *const kinds[] = {"unset", "bytes", "local", "svm"};
  Text *text = &snapshot->text;
  put_sizes(text, "global", command->global, command->dimensions);
  put_sizes(text, "local", command->local, command->dimensions);
  put_sizes(text, "offset", command->offset, command->dimensions);
  fputs(",\"args\":[", text->stream);
  for (Count at = 0; at < command->kernel->count; at++) {
    const Argument *argument = &command->kernel->arguments[at];
    fprintf(text->stream, "%s{\"kind\":\"%s\",\"size\":%zu,\"hex\":\"", at ? "," : "", kinds[argument->kind], argument->size);
    for (size_t byte = 0; argument->kind == BYTES && byte < argument->size; byte++) fprintf(text->stream, "%02x", argument->bytes[byte]);
    fputc('"', text->stream);
    int place = need(snapshot, handle_in(argument), LAUNCH);
    if (place >= 0) fprintf(text->stream, ",\"memory\":%d", place);
    const Sampler *sampler = find(SAMPLER, handle_in(argument));
    if (sampler) fprintf(text->stream, ",\"sampler\":[%u,%u,%u]", sampler->normalized, sampler->addressing, sampler->filter);
    fputc('}', text->stream);
  }
  fputc(']', text->stream);
}

static void put_area(Snapshot *snapshot, const char *name, const Area *area, Action action) {
  if (!area->memory) return;
  fprintf(snapshot->text.stream, ",\"%s\":{\"memory\":%d,\"sparse\":%zu", name, need(snapshot, area->memory, action), area->sparse);
  put_sizes(&snapshot->text, "origin", area->origin, 3);
  put_sizes(&snapshot->text, "size", area->size, 3);
  fputc('}', snapshot->text.stream);
}

static void put_memory(Text *text, const Held *held) {
  size_t offset;
  const Memory *own = find(MEMORY, held->handle), *whole = find(MEMORY, whole_of(held->handle, &offset));
  fprintf(text->stream, "{\"flags\":%" PRIu64 ",\"size\":%zu,\"serial\":%" PRIu64 ",\"whole\":%" PRIu64 ",\"offset\":%zu",
          held->flags, held->size, own->serial, (whole ? whole : own)->serial, offset);
  if (held->shape[0]) {
    Count format[2] = {0};
    loader()->clGetImageInfo(held->handle, IMAGE_FORMAT, sizeof format, format, NULL);
    fprintf(text->stream, ",\"format\":[%u,%u]", format[0], format[1]);
    if (held->type == OBJECT_IMAGE_1D_BUFFER) fputs(",\"overBuffer\":true", text->stream);
    put_sizes(text, "shape", held->shape, held->type == OBJECT_IMAGE_3D ? 3 : held->type == OBJECT_IMAGE_2D ? 2 : 1);
  }
  fputc('}', text->stream);
}

static void put_head(Text *text, const Snapshot *snapshot) {
  begin_text(text);
  fprintf(text->stream, "{\"kernel\":\"%s\",\"number\":%" PRIu64 ",\"shape\":%" PRIu64, snapshot->kernel, snapshot->choice.number,
          snapshot->choice.shape);
}

static void save_fault(const Snapshot *snapshot, const char *fault, long code) {
  char path[PATH_MAX];
  Text text;
  put_head(&text, snapshot);
  fprintf(text.stream, ",\"fault\":\"%s\",\"code\":%ld}", fault, code);
  save_text(&text, path_of(path, "kept/%s/command.json", snapshot->name));
}

Snapshot *begin_snapshot(const Command *command, Choice choice, Count *waits, const Handle **waited) {
  const Kernel *kernel = command->kernel;
  finish_snapshots();
  Snapshot *snapshot = calloc(1, sizeof *snapshot + 2 * (kernel ? kernel->count : 2) * sizeof(Held));
  snapshot->choice = choice;
  snapshot->queue = command->queue;
  if (kernel) strcpy(snapshot->kernel, kernel->id.text), snapshot->tally = kernel->tally;
  char path[PATH_MAX], device[1024] = "";
  snprintf(snapshot->name, sizeof snapshot->name, "%s-%" PRIu64, kernel ? kernel->id.text : "", choice.number);
  mkdir(path_of(path, "kept/%s", snapshot->name), 0700);
  save_fault(snapshot, "unfinished", 0);

  Text *text = &snapshot->text;
  put_head(text, snapshot);
  loader()->clGetDeviceInfo(QUERY(Handle, clGetCommandQueueInfo, command->queue, QUEUE_DEVICE), DEVICE_NAME, sizeof device - 1, device, NULL);
  fprintf(text->stream, ",\"action\":%d,\"device\":", command->action);
  put_string(text, device);
  if (kernel) put_launch(snapshot, command);
  put_area(snapshot, "from", &command->from, command->action);
  put_area(snapshot, "to", &command->to, command->action);
  fputs(",\"memories\":[", text->stream);
  for (Held *held = snapshot->held; held < snapshot->held + snapshot->count; held++) {
    if (held > snapshot->held) fputc(',', text->stream);
    put_memory(text, held);
    if (held->wanted[BEFORE]) snapshot->bytes += held->size;
  }
  // Equal contents count once, so twice the limit may still fit.
  if (snapshot->bytes > 2 * settings.most_bytes) give_up(snapshot, "too-large", snapshot->bytes);

  start_reads(snapshot, BEFORE, *waits, *waited);
  Count count = *waited ? *waits : 0;
  snapshot->waited = calloc(count + snapshot->count + 1, sizeof(Handle));
  if (count) memcpy(snapshot->waited, *waited, count * sizeof(Handle));
  for (Held *held = snapshot->held; held < snapshot->held + snapshot->count; held++)
    if (held->reads[BEFORE]) snapshot->waited[count++] = held->reads[BEFORE];
  if (count) *waits = count, *waited = snapshot->waited;
  return snapshot;
}

static bool has_ended(Snapshot *snapshot) {
  for (Count at = 0; at < 2 * snapshot->count; at++) {
    Handle read = snapshot->held[at / 2].reads[at % 2];
    Status status = read ? QUERY(Status, clGetEventInfo, read, EVENT_STATUS) : 0;
    if (status > 0) return false;
    if (status < 0) give_up(snapshot, "failed", status);
  }
  return true;
}

static void finish(Snapshot *snapshot) {
  Choice choice = snapshot->choice;
  char path[PATH_MAX];
  fputs("],\"contents\":[", snapshot->text.stream);
  for (Count at = 0; at < 2 * snapshot->count; at++) {
    Held *held = &snapshot->held[at / 2];
    Hash hash = {""};
    void *contents = held->contents[at % 2];
    int error = contents && !snapshot->fault ? store_for(snapshot->name, choice.further, contents, held->size, &hash) : 0;
    if (error) give_up(snapshot, error == EFBIG ? "too-large" : "unsaved", error == EFBIG ? (long)snapshot->bytes : error);
    fprintf(snapshot->text.stream, "%s\"%s\"", at ? "," : "", hash.text);
    if (held->reads[at % 2]) loader()->clReleaseEvent(held->reads[at % 2]);
    free(contents);
  }
  fputs("]}", snapshot->text.stream);
  save_text(&snapshot->text, path_of(path, "kept/%s/command.json", snapshot->name));
  uint64_t replaced = choice.place && !snapshot->fault ? SWAP(*choice.place, choice.number) : 0;
  if (replaced) {
    snprintf(path, sizeof path, "%s-%" PRIu64, snapshot->kernel, replaced);
    discard(path, true);
  }
  if (snapshot->fault) {
    discard(snapshot->name, choice.further);
    save_fault(snapshot, snapshot->fault, snapshot->code);
    // A refused command did nothing, but what was read for it must be read again.
    if (strcmp(snapshot->fault, "refused") == 0) ADD(stretch, 1), ADD(shared()->launches, -(snapshot->tally != NULL));
    else if (settings.mode == SEQUENCE) shared()->broken = 1;
    else if (!choice.further) snapshot->tally->first_kept = 0;
  }
  free(snapshot->waited);
  free(snapshot);
}

static Snapshot *unfinished;

static void put_off(Snapshot *snapshot) {
  snapshot->next = unfinished;
  while (!__atomic_compare_exchange_n(&unfinished, &snapshot->next, snapshot, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) continue;
}

void finish_snapshots(void) {
  for (Snapshot *each = SWAP(unfinished, NULL), *next; each; each = next) {
    next = each->next;
    if (has_ended(each)) finish(each);
    else put_off(each);
  }
}

void end_snapshot(Snapshot *snapshot, Status status, Handle event) {
  static int stalls;
  if (status) give_up(snapshot, settings.mode == SEQUENCE ? "refused" : "failed", status);
  start_reads(snapshot, AFTER, 1, &event);
  loader()->clFlush(snapshot->queue);
  uint64_t limit = now() + (stalls < STALLS ? PATIENCE_MS : 0) * UINT64_C(1000000);
  while (!has_ended(snapshot)) {
    if (now() >= limit) {
      ADD(stalls, 1);
      put_off(snapshot);
      return;
    }
    usleep(100);
  }
  finish(snapshot);
}
