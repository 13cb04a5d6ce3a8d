export interface PackageManager {
  command: string;
  /** The arguments that refresh the package lists, if an install needs that first. */
  refresh?: string[];
  install: string[];
  /** PoCL and the loader. */
  opencl: string[];
}

export const PACKAGE_MANAGERS: PackageManager[] = [
  {
    command: 'apt-get',
    refresh: ['update'],
    install: ['install', '-y'],
    opencl: ['pocl-opencl-icd', 'ocl-icd-libopencl1'],
  },
  { command: 'dnf', install: ['install', '-y'], opencl: ['pocl', 'ocl-icd'] },
  { command: 'zypper', install: ['install', '-y'], opencl: ['pocl', 'libOpenCL1'] },
  { command: 'pacman', install: ['-S', '--needed', '--noconfirm'], opencl: ['pocl', 'ocl-icd'] },
];
