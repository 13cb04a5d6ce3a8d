// The files in which a capture is kept.

#include "capture.h"
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

Settings settings;

static const char *variable(const char *name) {
  const char *value = getenv(name);
  return strdup(value ? value : "");
}

__attribute__((constructor)) static void read_settings(void) {
  settings.folder = variable("OPENCL_BENCH_CAPTURE");
  settings.kernels = variable("OPENCL_BENCH_KERNELS");
  settings.launch = strtoull(variable("OPENCL_BENCH_LAUNCH"), NULL, 10);
  settings.most_bytes = strtoull(variable("OPENCL_BENCH_BYTES"), NULL, 10);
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

/** Gives 0 or an errno. The file gets its name only when it is whole. */
static int write_file(const char *path, const void *data, size_t size) {
  char partial[PATH_MAX];
  snprintf(partial, sizeof partial, "%s/partial-%ld", settings.folder, (long)syscall(SYS_gettid));
  FILE *file = fopen(partial, "we");
  if (!file) return errno;
  int error = fwrite(data, 1, size, file) == size ? 0 : errno;
  if (fclose(file) != 0 && !error) error = errno;
  if (!error && rename(partial, path) != 0) error = errno;
  if (error) unlink(partial);
  return error;
}

/** Numbers in a mapped file outlast a crash, and counting in them takes no system call. */
static void *map_counters(const char *path, size_t size) {
  int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (file < 0) return NULL;
  bool sized = posix_fallocate(file, 0, size) == 0;
  void *counters = sized ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
  close(file);
  return counters == MAP_FAILED ? NULL : counters;
}

/** Takes room under the limit on data if there is so much, or with a negative size gives it back. */
static bool reserve(int64_t size) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/bytes", settings.folder);
  uint64_t *bytes = map_counters(path, sizeof *bytes);
  if (!bytes) return true;
  bool fits = __atomic_add_fetch(bytes, size, __ATOMIC_SEQ_CST) <= settings.most_bytes || size < 0;
  if (!fits) __atomic_sub_fetch(bytes, size, __ATOMIC_SEQ_CST);
  munmap(bytes, sizeof *bytes);
  return fits;
}

static const char *data_path(char path[PATH_MAX], Hash hash) {
  snprintf(path, PATH_MAX, "%s/data/%s", settings.folder, hash.text);
  return path;
}

int store(const void *data, size_t size, Hash *hash) {
  char path[PATH_MAX];
  data_path(path, *hash = hash_of(data, size));
  return access(path, F_OK) == 0 ? 0 : write_file(path, data, size);
}

int store_limited(const void *data, size_t size, Hash *hash, bool *added) {
  char path[PATH_MAX];
  if (access(data_path(path, *hash = hash_of(data, size)), F_OK) == 0) return 0;
  if (!reserve(size)) return EFBIG;
  *added = true;
  return write_file(path, data, size);
}

void discard(Hash hash, size_t size) {
  char path[PATH_MAX];
  unlink(data_path(path, hash));
  reserve(-(int64_t)size);
}

Tally *open_tally(Hash kernel) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/kernels/%s", settings.folder, kernel.text);
  if (!*settings.folder || (mkdir(path, 0700) != 0 && errno != EEXIST)) return NULL;
  snprintf(path, sizeof path, "%s/kernels/%s/tally", settings.folder, kernel.text);
  return map_counters(path, sizeof(Tally));
}

void begin_text(Text *text) { text->stream = open_memstream(&text->text, &text->size); }

/** As a JSON string. */
void put_string(Text *text, const char *string) {
  fputc('"', text->stream);
  for (const unsigned char *at = (const unsigned char *)string; *at; at++)
    fprintf(text->stream, *at < ' ' || *at == '"' || *at == '\\' ? "\\u%04x" : "%c", *at);
  fputc('"', text->stream);
}

void save_text(Text *text, Hash kernel, const char *name) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/kernels/%s/%s", settings.folder, kernel.text, name);
  fclose(text->stream);
  write_file(path, text->text, text->size);
  free(text->text);
}
