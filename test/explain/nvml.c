// A stand-in for NVML, with one card that draws 200 W. $CARD is its UUID or PCI address, and $THROTTLES the
// bits of its reasons. With $STUCK it never starts. With -DOLD it lacks the functions of later drivers.

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { SUCCESS, INVALID_ARGUMENT = 2, NOT_FOUND = 6 };

static int card;

static int find(const char *name, void **device) {
  *device = &card;
  return strcmp(name, getenv("CARD")) ? NOT_FOUND : SUCCESS;
}

static int give(void *device, unsigned *to, unsigned value) {
  *to = value;
  return device == &card ? SUCCESS : INVALID_ARGUMENT;
}

static unsigned long long throttles(void) { return strtoull(getenv("THROTTLES") ?: "0", NULL, 0); }

int nvmlInit_v2(void) {
  while (getenv("STUCK")) pause();
  return SUCCESS;
}

int nvmlDeviceGetHandleByUUID(const char *uuid, void **device) { return find(uuid, device); }
int nvmlDeviceGetHandleByPciBusId_v2(const char *address, void **device) { return find(address, device); }
int nvmlDeviceGetMaxClockInfo(void *device, int type, unsigned *mhz) { return give(device, mhz, 1980); }
int nvmlDeviceGetTemperature(void *device, int sensor, unsigned *celsius) { return give(device, celsius, 55); }
int nvmlDeviceGetPowerUsage(void *device, unsigned *milliwatts) { return give(device, milliwatts, 190000); }

int nvmlDeviceGetClockInfo(void *device, int type, unsigned *mhz) {
  return give(device, mhz, type == 2 ? 2619 : throttles() ? 1500 : 1980);
}

int nvmlDeviceGetCurrentClocksThrottleReasons(void *device, unsigned long long *bits) {
  *bits = throttles();
  return SUCCESS;
}

#ifndef OLD
struct field {
  unsigned id, scope;
  long long time, latency;
  int type, status;
  union { unsigned word; double wide; } value;
};

int nvmlDeviceGetFieldValues(void *device, int count, struct field *field) {
  field->status = field->id == 186 ? SUCCESS : INVALID_ARGUMENT;
  return give(device, &field->value.word, 200000);
}

// Moves ten times a second, as a real counter does.
int nvmlDeviceGetTotalEnergyConsumption(void *device, unsigned long long *millijoules) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  *millijoules = (now.tv_sec * 10ull + now.tv_nsec / 100000000) * 20000;
  return SUCCESS;
}
#endif
