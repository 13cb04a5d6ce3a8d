// A loader layer that gives a sound runtime the faults of others. $QUIRKS names them, with spaces between.

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_layer.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { LOCAL_MEMORY = 32768, PACE_NS = 200000, SMALL_GROUP = 24 };

static cl_icd_dispatch own;
static const cl_icd_dispatch *next;

static int has(const char *quirk) { return strstr(getenv("QUIRKS"), quirk) != NULL; }

static cl_int answer(const void *what, size_t size, void *value, size_t *written) {
  if (value) memcpy(value, what, size);
  if (written) *written = size;
  return CL_SUCCESS;
}

static void *refuse(cl_int code, cl_int *status) {
  if (status) *status = code;
  return NULL;
}

// What the device says of itself.

static cl_int platform_info(cl_platform_id platform, cl_platform_info name, size_t room, void *value, size_t *written) {
  if (name == CL_PLATFORM_NAME && has("apple")) return answer("Apple", 6, value, written);
  return next->clGetPlatformInfo(platform, name, room, value, written);
}

static cl_int device_info(cl_device_id device, cl_device_info name, size_t room, void *value, size_t *written) {
  if (name == CL_DEVICE_LOCAL_MEM_SIZE) return answer(&(cl_ulong){LOCAL_MEMORY}, 8, value, written);
  if (name == CL_DEVICE_HOST_UNIFIED_MEMORY && has("discrete")) return answer(&(cl_bool){CL_FALSE}, 4, value, written);
  if (name == CL_DEVICE_TYPE && has("gpu")) return answer(&(cl_device_type){CL_DEVICE_TYPE_GPU}, 8, value, written);
  // Its preferred vector width for doubles stays above zero.
  if (name == CL_DEVICE_DOUBLE_FP_CONFIG && has("apple")) return answer(&(cl_ulong){0}, 8, value, written);
  if (has("pocl-cuda")) {
    static const char extensions[] = "cl_nv_device_attribute_query";
    if (name == CL_DEVICE_EXTENSIONS) return answer(extensions, sizeof extensions, value, written);
    if (name >= 0x4000 && name <= 0x4003) return answer(&(cl_uint){8}, 4, value, written);
  }
  return next->clGetDeviceInfo(device, name, room, value, written);
}

// What it says of a kernel.

static cl_int group_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name, size_t room,
                         void *value, size_t *written) {
  if (name == CL_KERNEL_WORK_GROUP_SIZE && has("small-groups"))
    return answer(&(size_t){SMALL_GROUP}, sizeof(size_t), value, written);
  return next->clGetKernelWorkGroupInfo(kernel, device, name, room, value, written);
}

static cl_int argument_info(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name, size_t room, void *value,
                            size_t *written) {
  if (has("no-names")) return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
  if (has("refused-names")) return CL_INVALID_VALUE;
  if (has("empty-names") && name == CL_KERNEL_ARG_NAME) return answer("", 1, value, written);
  return next->clGetKernelArgInfo(kernel, index, name, room, value, written);
}

// An embedded profile without 64-bit integers.

static cl_program create_program(cl_context context, cl_uint count, const char **texts, const size_t *lengths,
                                 cl_int *status) {
  if (!has("embedded")) return next->clCreateProgramWithSource(context, count, texts, lengths, status);
  const char *both[] = {"#define __EMBEDDED_PROFILE__ 1\n#define long lacking\n#define ulong lacking\n"
                        "#undef upsample\n#define upsample lacking\n",
                        texts[0]};
  return next->clCreateProgramWithSource(context, 2, both, NULL, status);
}

// Builds, and kernels with too much local memory.

static cl_program refused;
static char refusal[4096];

static cl_ulong local_memory(cl_kernel kernel) {
  cl_ulong bytes = 0;
  next->clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes, NULL);
  return bytes;
}

static int has_loose_spaces(const char *options) {
  return *options && (*options == ' ' || strstr(options, "  ") || options[strlen(options) - 1] == ' ');
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                    void(CL_CALLBACK *notify)(cl_program, void *), void *data) {
  refused = NULL;
  if (has("apple") && has_loose_spaces(options)) return CL_INVALID_BUILD_OPTIONS;
  cl_int status = next->clBuildProgram(program, count, devices, options, notify, data);
  if (status || !has("amd")) return status;
  cl_kernel kernels[64];
  next->clCreateKernelsInProgram(program, 64, kernels, &count);
  for (cl_uint at = 0; at < count; at++) {
    char name[256];
    next->clGetKernelInfo(kernels[at], CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    cl_ulong bytes = local_memory(kernels[at]);
    next->clReleaseKernel(kernels[at]);
    if (bytes <= LOCAL_MEMORY) continue;
    sprintf(refusal, "error: local memory (%lu) exceeds limit (%d) in function '%s'\n", bytes, LOCAL_MEMORY, name);
    refused = program;
  }
  return refused ? CL_BUILD_PROGRAM_FAILURE : CL_SUCCESS;
}

static cl_int build_info(cl_program program, cl_device_id device, cl_program_build_info name, size_t room, void *value,
                         size_t *written) {
  if (program == refused && name == CL_PROGRAM_BUILD_LOG) return answer(refusal, strlen(refusal) + 1, value, written);
  return next->clGetProgramBuildInfo(program, device, name, room, value, written);
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *status) {
  cl_kernel kernel = next->clCreateKernel(program, name, status);
  cl_int code = has("intel") ? CL_OUT_OF_RESOURCES : has("apple") ? CL_INVALID_KERNEL : CL_SUCCESS;
  if (!kernel || !code || local_memory(kernel) <= LOCAL_MEMORY) return kernel;
  next->clReleaseKernel(kernel);
  return refuse(code, status);
}

static cl_int fill(cl_command_queue queue, cl_mem to, const void *pattern, size_t pattern_size, size_t offset,
                   size_t size, cl_uint waits, const cl_event *list, cl_event *event) {
  if (has("apple") && !event) return CL_SUCCESS;
  return next->clEnqueueFillBuffer(queue, to, pattern, pattern_size, offset, size, waits, list, event);
}

// Clocks.

static cl_command_queue create_queue(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                                     cl_int *status) {
  if (has("no-profiling") && properties) return refuse(CL_INVALID_QUEUE_PROPERTIES, status);
  return next->clCreateCommandQueue(context, device, properties, status);
}

static cl_ulong now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000ul + time.tv_nsec;
}

// The latest launch of the kernel `paced`, whose time the layer decides, and that time.
static cl_event paced;
static cl_ulong pace;

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                     const size_t *global, const size_t *local, cl_uint waits, const cl_event *list, cl_event *event) {
  static cl_ulong runs, first;
  char name[256];
  next->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
  if (has("small-groups") && local && local[0] > SMALL_GROUP) return CL_INVALID_WORK_GROUP_SIZE;
  cl_int status = next->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits, list, event);
  paced = NULL;
  if (strcmp(name, "paced")) return status;
  cl_ulong start = now();
  // The time counts from the second launch, since the first is followed by a build and the checks.
  if (++runs <= 2) first = start;
  int cold = (has("cold-runs") && runs <= 100) || (has("cold-time") && start - first < 900000000);
  pace = cold ? PACE_NS * 13 / 10 : PACE_NS;
  if (event) paced = *event;
  while (now() < start + pace) continue;
  return status;
}

static int is_kernel(cl_event event) {
  cl_command_type type;
  next->clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL);
  return type == CL_COMMAND_NDRANGE_KERNEL;
}

static cl_int event_info(cl_event event, cl_event_info name, size_t room, void *value, size_t *written) {
  if (name == CL_EVENT_COMMAND_EXECUTION_STATUS && has("failed-copies") && !is_kernel(event))
    return answer(&(cl_int){CL_OUT_OF_RESOURCES}, 4, value, written);
  return next->clGetEventInfo(event, name, room, value, written);
}

static cl_int event_time(cl_event event, cl_profiling_info name, size_t room, void *value, size_t *written) {
  if (has("no-times") || (has("-copies") && !is_kernel(event))) return CL_PROFILING_INFO_NOT_AVAILABLE;
  cl_ulong time;
  cl_int status = next->clGetEventProfilingInfo(event, name, sizeof time, &time, NULL);
  if (event == paced) time = name == CL_PROFILING_COMMAND_END ? pace : 0;
  if (has("slow-clock")) time /= 40;
  if (has("fast-clock")) time *= 1000;
  if (has("stopped-clock")) time = 1;
  return status ? status : answer(&time, sizeof time, value, written);
}

cl_int clGetLayerInfo(cl_layer_info name, size_t room, void *value, size_t *written) {
  if (name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
  return answer(&(cl_layer_api_version){CL_LAYER_API_VERSION_100}, sizeof(cl_layer_api_version), value, written);
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch *below, cl_uint *own_entries, const cl_icd_dispatch **table) {
  next = below;
  own = (cl_icd_dispatch){
      .clGetPlatformInfo = platform_info,
      .clGetDeviceInfo = device_info,
      .clGetKernelWorkGroupInfo = group_info,
      .clGetKernelArgInfo = argument_info,
      .clCreateProgramWithSource = create_program,
      .clBuildProgram = build,
      .clGetProgramBuildInfo = build_info,
      .clCreateKernel = create_kernel,
      .clEnqueueFillBuffer = fill,
      .clCreateCommandQueue = create_queue,
      .clEnqueueNDRangeKernel = launch,
      .clGetEventInfo = event_info,
      .clGetEventProfilingInfo = event_time,
  };
  *table = &own;
  *own_entries = sizeof own / sizeof(void *);
  return CL_SUCCESS;
}
