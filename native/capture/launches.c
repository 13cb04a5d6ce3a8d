// Counts and times every launch, and holds the program still around the one that is kept.

#include "capture.h"
#include <fnmatch.h>
#include <time.h>
#include <unistd.h>

enum {
  QUEUE_PROPERTIES = 0x1093, QUEUE_PROFILING = 1 << 1,
  EVENT_QUEUE = 0x11D0, EVENT_STATUS = 0x11D3, PROFILING_START = 0x1282, PROFILING_END = 0x1283,
};
enum {
  /** A launch that may be waiting for a user event gets this long to become ready. */
  PATIENCE_MS = 1000,
  /** Another thread's launch waits this long for a snapshot. It may be a callback that the driver waits for. */
  GATE_SECONDS = 10,
  MOST_PROPERTIES = 64,
};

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

// User events. While one is open, a wait in the program's own thread might never end.

static int open_user_events;

Handle clCreateUserEvent(Handle context, Status *status) {
  Handle event = loader()->clCreateUserEvent(context, status);
  if (event) __atomic_add_fetch(&open_user_events, 1, __ATOMIC_SEQ_CST);
  return event;
}

Status clSetUserEventStatus(Handle event, Status value) {
  Status status = loader()->clSetUserEventStatus(event, value);
  if (status == 0) __atomic_sub_fetch(&open_user_events, 1, __ATOMIC_SEQ_CST);
  return status;
}

/** Whether the event has ended, well or not. Gives up once `patience` milliseconds are used. */
static bool await(Handle event, int *patience) {
  Handle queue = QUERY(Handle, clGetEventInfo, event, EVENT_QUEUE);
  if (QUERY(Status, clGetEventInfo, event, EVENT_STATUS) > 0) loader()->clFlush(queue);
  while (QUERY(Status, clGetEventInfo, event, EVENT_STATUS) > 0) {
    if (__atomic_load_n(&open_user_events, __ATOMIC_SEQ_CST) == 0) {
      loader()->clWaitForEvents(1, &event);
      break;
    }
    if ((*patience)-- <= 0) return false;
    usleep(1000);
  }
  return true;
}

// Launches whose times are not counted yet. Callbacks would be simpler, but some drivers call them so late
// that the program has ended.

typedef struct Pending {
  Handle event;
  Tally *tally;
  struct Pending *next;
} Pending;

static Pending *pending, **pending_end = &pending;
static pid_t owner;
/** Guards the list, and keeps other threads from launching during a snapshot. */
static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;

/** Counts the launches that have ended. Unless `all`, it stops at the first that has not. */
static void count_ended(bool all) {
  for (Pending **link = &pending, *each; (each = *link);) {
    if (QUERY(Status, clGetEventInfo, each->event, EVENT_STATUS) > 0) {
      if (!all) return;
      link = &each->next;
      continue;
    }
    uint64_t start = QUERY(uint64_t, clGetEventProfilingInfo, each->event, PROFILING_START);
    uint64_t end = QUERY(uint64_t, clGetEventProfilingInfo, each->event, PROFILING_END);
    if (end > start) {
      __atomic_add_fetch(&each->tally->timed, 1, __ATOMIC_RELAXED);
      __atomic_add_fetch(&each->tally->nanoseconds, end - start, __ATOMIC_RELAXED);
    }
    loader()->clReleaseEvent(each->event);
    if (!(*link = each->next)) pending_end = link;
    free(each);
  }
}

/** `status` passes through. */
static Status count_if_free(Status status, bool all) {
  if (pthread_mutex_trylock(&gate) != 0) return status;
  count_ended(all);
  pthread_mutex_unlock(&gate);
  return status;
}

/** A forked child inherits the list, but not the driver's threads. */
static void count_at_exit(void) {
  if (getpid() == owner) count_if_free(0, true);
}

Status clFinish(Handle queue) { return count_if_free(loader()->clFinish(queue), false); }

Status clWaitForEvents(Count count, const Handle *events) {
  return count_if_free(loader()->clWaitForEvents(count, events), false);
}

static void add_pending(Handle event, Tally *tally) {
  // Registered after the driver's own handlers, this runs ahead of them.
  if (!owner) {
    owner = getpid();
    atexit(count_at_exit);
  }
  Pending *added = malloc(sizeof *added);
  *added = (Pending){event, tally, NULL};
  *pending_end = added;
  pending_end = &added->next;
}

// Kernels

static bool is_wanted(const char *name) {
  char *globs = strdup(settings.kernels), *rest = NULL;
  bool wanted = !*globs;
  for (char *glob = strtok_r(globs, " ", &rest); glob && !wanted; glob = strtok_r(NULL, " ", &rest))
    wanted = fnmatch(glob, name, 0) == 0;
  free(globs);
  return wanted;
}

/** Gives a kernel its tally. A program may make the same kernel anew for every launch. */
static void introduce(Kernel *kernel) {
  static struct Seen {
    Hash id;
    Tally *tally;
    struct Seen *next;
  } *all;
  kernel->wanted = is_wanted(kernel->name);
  for (struct Seen *seen = all; seen && !kernel->tally; seen = seen->next)
    if (strcmp(seen->id.text, kernel->id.text) == 0) kernel->tally = seen->tally;
  if (kernel->tally || !(kernel->tally = open_tally(kernel->id))) return;
  struct Seen *added = malloc(sizeof *added);
  *added = (struct Seen){kernel->id, kernel->tally, all};
  all = added;

  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  Text text;
  begin_text(&text);
  fprintf(text.stream, "{\"first\":%lld%09ld,\"wanted\":%s,\"source\":\"%s\",\"name\":", (long long)now.tv_sec + 1,
          now.tv_nsec, kernel->wanted ? "true" : "false", kernel->origin->source.text);
  put_string(&text, kernel->name);
  fputs(",\"options\":", text.stream);
  put_string(&text, kernel->origin->options);
  fputs(",\"folder\":", text.stream);
  put_string(&text, kernel->origin->folder ? kernel->origin->folder : "");
  fputc('}', text.stream);
  save_text(&text, kernel->id, "kernel.json");
}

/** Waits for all that the launch waits for. Launches on other queues may share its buffers, so for those too. */
static bool becomes_ready(Handle queue, Count waits, const Handle *waited) {
  Handle marker;
  int patience = PATIENCE_MS;
  if (loader()->clEnqueueMarkerWithWaitList(queue, waits, waited, &marker) != 0) return false;
  bool ready = await(marker, &patience);
  loader()->clReleaseEvent(marker);
  for (Pending *each = pending; ready && each; each = each->next) await(each->event, &patience);
  return ready;
}

/** A snapshot, if this is the launch to keep. Where a launch cannot be kept, the next one is tried. */
static Snapshot *snapshot_if_due(const Launch *launch, Count waits, const Handle *waited) {
  // Each failure costs the program a second, so only so many are risked.
  static int stalls_left = 8;
  const Kernel *kernel = launch->kernel;
  uint64_t number = __atomic_load_n(&kernel->tally->launches, __ATOMIC_SEQ_CST) + 1;
  if (!kernel->wanted || !*kernel->origin->source.text || number < settings.launch) return NULL;
  if (__atomic_exchange_n(&kernel->tally->claimed, 1, __ATOMIC_SEQ_CST)) return NULL;
  if (becomes_ready(launch->queue, waits, waited)) return begin_snapshot(launch, number);
  save_fault(kernel, "blocked", 0);
  if (stalls_left-- > 0) __atomic_store_n(&kernel->tally->claimed, 0, __ATOMIC_SEQ_CST);
  return NULL;
}

static Status launch_counted(const Launch *launch, Handle kernel, EVENTS) {
  Tally *tally = launch->kernel->tally;
  Snapshot *snapshot = snapshot_if_due(launch, waits, waited);
  Handle own;
  Status status = loader()->clEnqueueNDRangeKernel(launch->queue, kernel, launch->dimensions, launch->offset,
                                                   launch->global, launch->local, waits, waited, &own);
  if (status != 0) {
    if (snapshot) {
      end_snapshot(snapshot, status);
      __atomic_store_n(&tally->claimed, 0, __ATOMIC_SEQ_CST);
    }
    return status;
  }
  __atomic_add_fetch(&tally->launches, 1, __ATOMIC_SEQ_CST);
  if (snapshot) end_snapshot(snapshot, loader()->clWaitForEvents(1, &own));
  if (event) loader()->clRetainEvent(*event = own);
  add_pending(own, tally);
  count_ended(false);
  return 0;
}

static bool pass_gate(void) {
  if (pthread_mutex_trylock(&gate) == 0) return true;
  struct timespec limit;
  clock_gettime(CLOCK_REALTIME, &limit);
  limit.tv_sec += GATE_SECONDS;
  return pthread_mutex_timedlock(&gate, &limit) == 0;
}

Status clEnqueueNDRangeKernel(Handle queue, Handle kernel, Count dimensions, const size_t *offset,
                              const size_t *global, const size_t *local, EVENTS) {
  // A driver may call the program back during a launch, and the program may launch from there.
  static __thread bool inside;
  Launch launch = {queue, find(KERNEL, kernel), dimensions, offset, global, local};
  bool passed = launch.kernel && global && !inside && pass_gate();
  if (passed && !launch.kernel->tally) introduce(launch.kernel);
  if (passed && launch.kernel->tally) {
    inside = true;
    Status status = launch_counted(&launch, kernel, waits, waited, event);
    inside = false;
    pthread_mutex_unlock(&gate);
    return status;
  }
  if (passed) pthread_mutex_unlock(&gate);
  if (launch.kernel && launch.kernel->tally) __atomic_add_fetch(&launch.kernel->tally->launches, 1, __ATOMIC_SEQ_CST);
  return loader()->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits, waited, event);
}

Status clEnqueueTask(Handle queue, Handle kernel, EVENTS) {
  const size_t one = 1;
  return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, waits, waited, event);
}
