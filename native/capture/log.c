// The log of commands and builds, with their times. Events' callbacks would be simpler than asking, but some drivers
// call them so late that the program has ended.

#include "capture.h"
#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PROFILING_QUEUED = 0x1280, PROFILING_START = 0x1282, PROFILING_END = 0x1283 };
/** The log grows by so many records, which fill whole pages of any size. Times are collected once in so many too. */
enum { CHUNK = 1 << 13, BATCH = 256 };
static const uint64_t WATCH_NANOSECONDS = 200000000;

typedef struct Pending {
  Handle event;
  Record *record;
  Tally *tally;
  struct Pending *next;
} Pending;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
  uint64_t began, records;
  Record *chunk;
  Pending *first, *last;
} own;
static bool collecting;

/** An event can cost more than a brief kernel. After so many such launches in a row, only one in so many gets one. */
enum { BRIEF_NANOSECONDS = 30000, BRIEF_RUN = 200, ONE_IN = 8 };

bool is_passed_over(const Tally *tally) {
  // The choice must not fall into step with a loop of the program.
  return settings.mode == TRACE && tally->brief >= BRIEF_RUN && (tally->launches * UINT64_C(0x9E3779B97F4A7C15)) > UINT64_MAX / ONE_IN;
}

/** Unless `all`, it stops at the first command that has not ended. */
static void collect(bool all) {
  if (!own.first || SWAP(collecting, true)) return;
  for (Pending *each; (each = own.first);) {
    Record *record = each->record;
    record->end = QUERY(uint64_t, clGetEventProfilingInfo, each->event, PROFILING_END);
    if (!record->end && !all) {
      if (QUERY(Status, clGetEventInfo, each->event, EVENT_STATUS) > 0) break;
      record->end = QUERY(uint64_t, clGetEventProfilingInfo, each->event, PROFILING_END);
    }
    record->start = QUERY(uint64_t, clGetEventProfilingInfo, each->event, PROFILING_START);
    // It only sets the device's clock against the host's, for which some of the launches are enough.
    Tally *tally = each->tally;
    if (!tally || tally->launches < BRIEF_RUN || (uintptr_t)record / sizeof *record % ONE_IN == 0)
      record->queued = QUERY(uint64_t, clGetEventProfilingInfo, each->event, PROFILING_QUEUED);
    if (tally) tally->brief = record->end - record->start < BRIEF_NANOSECONDS ? tally->brief + 1 : 0;
    loader()->clReleaseEvent(each->event);
    pthread_mutex_lock(&lock);
    own.first = each->next;
    pthread_mutex_unlock(&lock);
    free(each);
  }
  __atomic_store_n(&collecting, false, __ATOMIC_RELEASE);
}

void collect_times(void) { collect(false); }

static void at_exit(void) {
  collect(true);
  if (own.records) finish_snapshots();
}

/** A forked child inherits the events, but not the driver's threads. */
static void after_fork(void) {
  memset(&own, 0, sizeof own);
  pthread_mutex_init(&lock, NULL);
}

/** Registered after the driver's own handlers, this one runs ahead of them. */
static void register_handlers(void) { atexit(at_exit); }

/** `bench` removes the lifeline as it ends. If it was killed instead, the program is not to run on unseen. */
static void follow_watcher(uint64_t time) {
  static uint64_t looked;
  if (time - looked < WATCH_NANOSECONDS) return;
  looked = time;
  char path[PATH_MAX];
  if (kill(settings.watcher, 0) != 0 && errno == ESRCH && access(path_of(path, "lifeline"), F_OK) == 0) raise(SIGKILL);
}

__attribute__((constructor)) static void watch_forks(void) { pthread_atfork(NULL, NULL, after_fork); }

void log_record(Record record, Handle event, Tally *tally) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (record.action == LAUNCH) pthread_once(&once, register_handlers);
  Pending *added = event ? malloc(sizeof *added) : NULL;
  pthread_mutex_lock(&lock);
  uint64_t place = own.records++ % CHUNK;
  if (place == 0) {
    char path[PATH_MAX];
    if (!own.began) own.began = record.called;
    path_of(path, "log/%d-%" PRIu64, getpid(), own.began);
    own.chunk = map_file(path, (own.records - 1) * sizeof record, CHUNK * sizeof record);
  }
  Record *entered = own.chunk ? memcpy(own.chunk + place, &record, sizeof record) : NULL;
  if (added && entered) {
    *added = (Pending){event, entered, tally, NULL};
    own.last = *(own.first ? &own.last->next : &own.first) = added;
  }
  pthread_mutex_unlock(&lock);
  if (added && !entered) loader()->clReleaseEvent(event), free(added);
  if (place % BATCH == 0) collect(false);
  follow_watcher(record.returned);
}

static void log_call(Action action, uint64_t called) {
  static __thread uint64_t thread;
  if (!thread) thread = syscall(SYS_gettid);
  log_record((Record){.action = action, .owner = thread, .called = called, .returned = now()}, NULL, NULL);
}

void log_build(uint64_t called) { log_call(BUILD, called); }

/** After a short wait, the times are left until the next one, where the device is busy meanwhile. */
static Status waited(uint64_t called, Status status) {
  static const uint64_t LONG_WAIT = 100000;
  log_call(WAIT, called);
  if (now() - called > LONG_WAIT || settings.mode != TRACE) collect(false), finish_snapshots();
  return status;
}

Status clFinish(Handle queue) {
  collect(false);
  uint64_t called = now();
  return waited(called, loader()->clFinish(queue));
}

Status clWaitForEvents(Count count, const Handle *events) {
  collect(false);
  uint64_t called = now();
  return waited(called, loader()->clWaitForEvents(count, events));
}
