// Why devices are missing, and how to get them. Nothing here changes the system.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { LIBRARY_VARIABLE } from '../../core/protocol/system.js';
import { loaderFault, type Survey, surveyDevices } from './discover.js';
import { type Driver, isPocl, onlyDriver, registeredDrivers, vendorsPath } from './drivers.js';
import { PACKAGE_MANAGERS } from './packages.js';
import { poclCache } from './pocl-cache.js';

export interface Diagnosis {
  code: 'no-loader' | 'no-driver' | 'broken-platform' | 'unused-driver' | 'nvidia-unregistered';
  message: string;
  remedy: string;
}

const NVIDIA = 'libnvidia-opencl.so.1';
const LIBRARY_FOLDERS = [
  '/usr/lib/x86_64-linux-gnu',
  '/usr/lib/aarch64-linux-gnu',
  '/usr/lib64',
  '/usr/lib',
  '/usr/local/nvidia/lib64',
];

/** The command that installs PoCL and the loader on this system. */
function installAdvice(): string {
  if (process.platform === 'darwin')
    return 'OpenCL is part of macOS, so a missing device means that it has been removed or is not offered here';
  if (process.platform === 'win32')
    return "install your GPU's driver, or Intel's CPU Runtime for OpenCL Applications";
  if (process.platform === 'android')
    return `set ${LIBRARY_VARIABLE} to the path of the phone's OpenCL library, and put its folder on LD_LIBRARY_PATH`;
  const manager = PACKAGE_MANAGERS.find(({ command }) =>
    ['/usr/bin', '/bin', '/sbin'].some((folder) => existsSync(join(folder, command))),
  );
  const how = manager
    ? `sudo ${[manager.command, ...manager.install, ...manager.opencl].join(' ')}`
    : "install your system's packages of PoCL and ocl-icd";
  return `for the CPU: ${how}; for a GPU, install its maker's driver`;
}

function unregisteredNvidia({ devices }: Survey): Diagnosis[] {
  const folders = [...(process.env.LD_LIBRARY_PATH?.split(':') ?? []), ...LIBRARY_FOLDERS];
  const library = folders.map((folder) => join(folder, NVIDIA)).find(existsSync);
  const known =
    devices.some(({ facts }) => /nvidia/i.test(facts.platform)) ||
    registeredDrivers().some((driver) => driver.library.includes('nvidia'));
  if (!library || known) return [];
  const remedy = `sudo mkdir -p ${vendorsPath()} && echo ${library} | sudo tee ${join(vendorsPath(), 'nvidia.icd')}`;
  return [
    {
      code: 'nvidia-unregistered',
      message: `NVIDIA's library ${library} is present, but not registered with the loader`,
      remedy,
    },
  ];
}

function broken(message: string): Diagnosis {
  return { code: 'broken-platform', message, remedy: 'reinstall that driver, or remove its .icd file' };
}

function whyNoDevice({ library }: Driver): string {
  const usual =
    'check that the library exists, that what it needs is on the library path, and that its hardware is present';
  if (!/rusticl/i.test(library)) return usual;
  const enabled = process.env.RUSTICL_ENABLE;
  const rule = 'Rusticl shows only the drivers named in RUSTICL_ENABLE';
  return enabled
    ? `${usual}; ${rule}, which is \`${enabled}\``
    : `${rule}, which is not set: set it to radeonsi (AMD), iris (Intel) or llvmpipe (the CPU), or to several with commas`;
}

/** Tries one driver alone. If none of the devices found comes from it, says why. */
async function examine(driver: Driver, { devices }: Survey): Promise<Diagnosis[]> {
  const { fault } = poclCache();
  if (fault && isPocl(driver))
    return [{ ...broken(fault), remedy: 'set POCL_CACHE_DIR or TMPDIR to a folder that can be written' }];
  const alone = await surveyDevices(onlyDriver(driver));
  const named = `the driver ${driver.library} (${driver.from})`;
  if (alone.problems.length > 0) return alone.problems.map((problem) => broken(`${named}: ${problem}`));
  if (alone.devices.some(({ facts }) => devices.some((device) => device.facts.id === facts.id))) return [];
  if (alone.devices.length === 0)
    return [{ code: 'unused-driver', message: `${named} gives no device`, remedy: whyNoDevice(driver) }];
  const remedy = driver.from.endsWith('.icd')
    ? 'end OCL_ICD_VENDORS with a slash'
    : `name it in an .icd file in ${vendorsPath()}`;
  return [
    { code: 'unused-driver', message: `${named} has a device, but this loader does not look at it`, remedy },
  ];
}

export async function diagnose(survey: Survey): Promise<Diagnosis[]> {
  const { noLoader, devices, problems } = survey;
  if (noLoader)
    return [
      {
        code: 'no-loader',
        message: `${loaderFault()} (${noLoader})`,
        remedy: process.env[LIBRARY_VARIABLE] ? `correct ${LIBRARY_VARIABLE}, or unset it` : installAdvice(),
      },
      ...unregisteredNvidia(survey),
    ];
  const ofDrivers = (await Promise.all(registeredDrivers().map((driver) => examine(driver, survey)))).flat();
  // If single drivers were found broken, the survey's problems would repeat that without the driver's name.
  const findings = ofDrivers.some(({ code }) => code === 'broken-platform') ? [] : problems.map(broken);
  if (devices.length === 0) {
    const drivers = registeredDrivers();
    const message =
      drivers.length === 0
        ? `the loader is installed, but no driver is registered in ${vendorsPath()}`
        : 'no driver offers a device';
    const remedy = drivers.some(isPocl)
      ? "for the CPU, mend PoCL, which is registered already; for a GPU, install its maker's driver"
      : installAdvice();
    findings.push({ code: 'no-driver', message, remedy });
  }
  return [...findings, ...ofDrivers, ...unregisteredNvidia(survey)];
}
