/** What Oclgrind's compiler is given besides a program's own options, by `bench check` and by `bench explain`. */
export const OCLGRIND_OPTIONS = [
  // It defines this macro, although the simulator does not support half arithmetic.
  '-Ucl_khr_fp16',
  // OpenCL C 3.0 refuses Oclgrind's extensions without these, which are their features.
  '-cl-ext=+__opencl_c_fp64,+__opencl_c_int64,+__opencl_c_images,+__opencl_c_3d_image_writes',
  // Or it would name a file without the folders that it shares with the working folder.
  '-fdebug-compilation-dir .',
].join(' ');
