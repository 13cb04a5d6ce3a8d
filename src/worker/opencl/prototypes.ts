// The OpenCL functions in use, as C prototypes. koffi reads them to make the calls, and api.ts derives
// the TypeScript signatures from them, so a new function is one more line here.

/** The OpenCL types that the prototypes name, and the C type behind each. */
export const TYPEDEFS = {
  cl_int: 'int32_t',
  cl_uint: 'uint32_t',
  cl_bool: 'uint32_t',
  cl_bitfield: 'uint64_t',
  cl_platform_id: 'void *',
  cl_device_id: 'void *',
  cl_context: 'void *',
  cl_command_queue: 'void *',
  cl_mem: 'void *',
  cl_sampler: 'void *',
  cl_program: 'void *',
  cl_kernel: 'void *',
  cl_event: 'void *',
  /** Any pointer, as a number. koffi passes that three times as fast, which shows in a launch's round trip. */
  address: 'uintptr_t',
} as const;

/** A function returns its status as `cl_int`, or else through a last parameter `cl_int *errcode_ret`. */
export const PROTOTYPES = [
  'cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id *platforms, cl_uint *count)',
  'cl_int clGetPlatformInfo(cl_platform_id platform, cl_uint name, size_t size, void *value, size_t *size_ret)',
  'cl_int clGetDeviceIDs(cl_platform_id platform, cl_bitfield type, cl_uint capacity, cl_device_id *devices, cl_uint *count)',
  'cl_int clGetDeviceInfo(cl_device_id device, cl_uint name, size_t size, void *value, size_t *size_ret)',

  'cl_context clCreateContext(const void *properties, cl_uint count, const cl_device_id *devices, void *notify, void *user_data, cl_int *errcode_ret)',
  'cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device, cl_bitfield properties, cl_int *errcode_ret)',

  'cl_mem clCreateBuffer(cl_context context, cl_bitfield flags, size_t size, void *host, cl_int *errcode_ret)',
  'cl_mem clCreateSubBuffer(cl_mem parent, cl_bitfield flags, cl_uint type, const void *region, cl_int *errcode_ret)',
  'cl_mem clCreateImage(cl_context context, cl_bitfield flags, const void *format, const void *description, void *host, cl_int *errcode_ret)',
  'cl_int clGetSupportedImageFormats(cl_context context, cl_bitfield flags, cl_uint type, cl_uint capacity, void *formats, cl_uint *count)',
  'cl_int clReleaseMemObject(cl_mem memory)',
  'cl_sampler clCreateSampler(cl_context context, cl_bool normalized, cl_uint addressing, cl_uint filter, cl_int *errcode_ret)',
  'cl_int clReleaseSampler(cl_sampler sampler)',

  'cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **sources, const size_t *lengths, cl_int *errcode_ret)',
  'cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id *devices, const size_t *lengths, const void *binaries, cl_int *statuses, cl_int *errcode_ret)',
  'cl_program clCreateProgramWithIL(cl_context context, const void *il, size_t length, cl_int *errcode_ret)',
  'cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices, const char *options, void *notify, void *user_data)',
  'cl_int clGetProgramInfo(cl_program program, cl_uint name, size_t size, void *value, size_t *size_ret)',
  'cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_uint name, size_t size, void *value, size_t *size_ret)',
  'cl_int clReleaseProgram(cl_program program)',

  'cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *errcode_ret)',
  'cl_int clGetKernelInfo(cl_kernel kernel, cl_uint name, size_t size, void *value, size_t *size_ret)',
  'cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint index, cl_uint name, size_t size, void *value, size_t *size_ret)',
  'cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_uint name, size_t size, void *value, size_t *size_ret)',
  'cl_int clGetKernelSubGroupInfo(cl_kernel kernel, cl_device_id device, cl_uint name, size_t input_size, const void *input, size_t size, void *value, size_t *size_ret)',
  'cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value)',
  'cl_int clReleaseKernel(cl_kernel kernel)',

  'cl_int clEnqueueNDRangeKernel(address queue, address kernel, cl_uint dimensions, address offset, address global, address local, cl_uint waits, address wait_list, address event)',
  'cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem from, cl_bool blocking, size_t offset, size_t size, void *to, cl_uint wait_count, const cl_event *wait_list, cl_event *event)',
  'cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem to, cl_bool blocking, size_t offset, size_t size, const void *from, cl_uint wait_count, const cl_event *wait_list, cl_event *event)',
  'cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset, size_t size, cl_uint wait_count, const cl_event *wait_list, cl_event *event)',
  'cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem from, cl_bool blocking, const size_t *origin, const size_t *host_origin, const size_t *region, size_t row_pitch, size_t slice_pitch, size_t host_row_pitch, size_t host_slice_pitch, void *to, cl_uint wait_count, const cl_event *wait_list, cl_event *event)',
  'cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem to, cl_bool blocking, const size_t *origin, const size_t *host_origin, const size_t *region, size_t row_pitch, size_t slice_pitch, size_t host_row_pitch, size_t host_slice_pitch, const void *from, cl_uint wait_count, const cl_event *wait_list, cl_event *event)',
  'cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin, const size_t *to_origin, const size_t *region, size_t from_row_pitch, size_t from_slice_pitch, size_t to_row_pitch, size_t to_slice_pitch, cl_uint wait_count, const cl_event *wait_list, cl_event *event)',
  'cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem to, const void *pattern, size_t pattern_size, size_t offset, size_t size, cl_uint wait_count, const cl_event *wait_list, cl_event *event)',
  'cl_int clEnqueueReadImage(cl_command_queue queue, cl_mem from, cl_bool blocking, const size_t *origin, const size_t *region, size_t row_pitch, size_t slice_pitch, void *to, cl_uint wait_count, const cl_event *wait_list, cl_event *event)',
  'cl_int clEnqueueWriteImage(cl_command_queue queue, cl_mem to, cl_bool blocking, const size_t *origin, const size_t *region, size_t row_pitch, size_t slice_pitch, const void *from, cl_uint wait_count, const cl_event *wait_list, cl_event *event)',
  'cl_int clEnqueueCopyImage(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin, const size_t *to_origin, const size_t *region, cl_uint wait_count, const cl_event *wait_list, cl_event *event)',
  'cl_int clEnqueueFillImage(cl_command_queue queue, cl_mem to, const void *color, const size_t *origin, const size_t *region, cl_uint wait_count, const cl_event *wait_list, cl_event *event)',
  'cl_int clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *origin, const size_t *region, size_t offset, cl_uint wait_count, const cl_event *wait_list, cl_event *event)',
  'cl_int clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem from, cl_mem to, size_t offset, const size_t *origin, const size_t *region, cl_uint wait_count, const cl_event *wait_list, cl_event *event)',
  'void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_bitfield flags, size_t offset, size_t size, cl_uint wait_count, const cl_event *wait_list, cl_event *event, cl_int *errcode_ret)',
  'void *clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocking, cl_bitfield flags, const size_t *origin, const size_t *region, size_t *row_pitch, size_t *slice_pitch, cl_uint wait_count, const cl_event *wait_list, cl_event *event, cl_int *errcode_ret)',
  'cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem memory, void *mapped, cl_uint wait_count, const cl_event *wait_list, cl_event *event)',
  'cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint wait_count, const cl_event *wait_list, cl_event *event)',
  'cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint wait_count, const cl_event *wait_list, cl_event *event)',
  'cl_int clFlush(cl_command_queue queue)',
  'cl_int clFinish(cl_command_queue queue)',

  'cl_int clGetEventInfo(cl_event event, cl_uint name, size_t size, void *value, size_t *size_ret)',
  'cl_int clGetEventProfilingInfo(cl_event event, cl_uint name, size_t size, void *value, size_t *size_ret)',
  'cl_int clReleaseEvent(cl_event event)',
] as const;
