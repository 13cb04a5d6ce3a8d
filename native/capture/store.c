// The settings, and the files in which a recording is kept.

#include "capture.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

Settings settings = {"", TRACE, "", "", 0, 0};

static const char *variable(const char *name) {
  const char *value = getenv(name);
  return value ? strdup(value) : "";
}

/** Ahead of other libraries' constructors, which may use OpenCL. */
__attribute__((constructor(101))) static void read_settings(void) {
  settings.folder = variable("OPENCL_BENCH_CAPTURE");
  settings.kernels = variable("OPENCL_BENCH_KERNELS");
  settings.launches = variable("OPENCL_BENCH_LAUNCHES");
  unsigned mode = TRACE;
  sscanf(variable("OPENCL_BENCH_SETTINGS"), "%u %" SCNu64 " %d", &mode, &settings.most_bytes, &settings.watcher);
  settings.mode = mode;
  if (getppid() == settings.watcher) prctl(PR_SET_PDEATHSIG, SIGKILL);
}

uint64_t now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * UINT64_C(1000000000) + time.tv_nsec;
}

static uint64_t stir(uint64_t state, uint64_t word) {
  state = (state ^ word) * 0x9e3779b97f4a7c15u;
  state = (state ^ (state >> 32)) * 0xd6e8feb86659fd93u;
  return state ^ (state >> 29);
}

/** Four independent lanes keep this as quick as reading a buffer back. It is not meant to resist an attack. */
Hash hash_of(const void *data, size_t size) {
  uint64_t lanes[4] = {1, 2, 3, size}, words[4];
  for (size_t at = 0; at < size; at += sizeof words) {
    if (size - at >= sizeof words) memcpy(words, (const char *)data + at, sizeof words);
    else memcpy(memset(words, 0, sizeof words), (const char *)data + at, size - at);
    for (int lane = 0; lane < 4; lane++) lanes[lane] = stir(lanes[lane], words[lane]);
  }
  uint64_t high = 5, low = 6;
  for (int lane = 0; lane < 4; lane++) {
    high = stir(high, lanes[lane]);
    low = stir(low, lanes[3 - lane]);
  }
  Hash hash;
  snprintf(hash.text, sizeof hash.text, "%016" PRIx64 "%016" PRIx64, high, low);
  return hash;
}

uint64_t number_in(Hash hash) { return strtoull(hash.text + 16, NULL, 16); }

char *path_of(char path[PATH_MAX], const char *format, ...) {
  int length = snprintf(path, PATH_MAX / 2, "%s/", settings.folder);
  va_list parts;
  va_start(parts, format);
  vsnprintf(path + (length < PATH_MAX / 2 ? length : 0), PATH_MAX / 2, format, parts);
  va_end(parts);
  return path;
}

/** Gives 0 or an errno. The file gets its name only when it is whole. */
static int write_file(const char *path, const void *data, size_t size) {
  char partial[PATH_MAX];
  FILE *file = fopen(path_of(partial, "partial-%ld", (long)syscall(SYS_gettid)), "we");
  if (!file) return errno;
  int error = fwrite(data, 1, size, file) == size ? 0 : errno;
  if (fclose(file) != 0 && !error) error = errno;
  if (!error && rename(partial, path) != 0) error = errno;
  if (error) unlink(partial);
  return error;
}

void *map_file(const char *path, size_t offset, size_t size) {
  int file = *settings.folder ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600) : -1;
  if (file < 0) return NULL;
  bool sized = posix_fallocate(file, offset, size) == 0;
  void *mapped = sized ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, file, offset) : MAP_FAILED;
  close(file);
  return mapped == MAP_FAILED ? NULL : mapped;
}

Shared *shared(void) {
  static Shared *mapped, spare = {.broken = 1};
  char path[PATH_MAX];
  if (!mapped) mapped = map_file(path_of(path, "shared"), 0, sizeof *mapped) ?: &spare;
  return mapped;
}

int store(const void *data, size_t size, Hash *hash) {
  char path[PATH_MAX];
  *hash = hash_of(data, size);
  return access(path_of(path, "data/%s", hash->text), F_OK) == 0 ? 0 : write_file(path, data, size);
}

int store_for(const char *kept, bool further, const void *data, size_t size, Hash *hash) {
  char path[PATH_MAX], own[PATH_MAX];
  *hash = hash_of(data, size);
  if (access(path_of(path, "data/%s", hash->text), F_OK) != 0) {
    int error = ADD(shared()->bytes[further], size) > settings.most_bytes ? EFBIG : write_file(path, data, size);
    if (error) return ADD(shared()->bytes[further], -(uint64_t)size), error;
  }
  return link(path, path_of(own, "kept/%s/%s", kept, hash->text)) == 0 || errno == EEXIST ? 0 : errno;
}

void discard(const char *kept, bool further) {
  char path[PATH_MAX];
  unlink(path_of(path, "kept/%s/command.json", kept));
  DIR *folder = opendir(path_of(path, "kept/%s", kept));
  if (!folder) return;
  for (struct dirent *entry; (entry = readdir(folder));) {
    struct stat data;
    if (unlinkat(dirfd(folder), entry->d_name, 0) != 0) continue;
    if (stat(path_of(path, "data/%s", entry->d_name), &data) == 0 && data.st_nlink == 1 && unlink(path) == 0)
      ADD(shared()->bytes[further], -(uint64_t)data.st_size);
  }
  closedir(folder);
}

void begin_text(Text *text) { text->stream = open_memstream(&text->text, &text->size); }

/** As a JSON string. */
void put_string(Text *text, const char *string) {
  fputc('"', text->stream);
  for (const unsigned char *at = (const unsigned char *)string; *at; at++)
    fprintf(text->stream, *at < ' ' || *at == '"' || *at == '\\' ? "\\u%04x" : "%c", *at);
  fputc('"', text->stream);
}

void put_sizes(Text *text, const char *name, Sizes sizes, Count count) {
  if (!sizes) return;
  fprintf(text->stream, ",\"%s\":", name);
  for (Count at = 0; at < count; at++) fprintf(text->stream, "%c%zu", at ? ',' : '[', sizes[at]);
  fputc(']', text->stream);
}

void save_text(Text *text, const char *path) {
  fclose(text->stream);
  write_file(path, text->text, text->size);
  free(text->text);
}
