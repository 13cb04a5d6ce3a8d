// Gets a checkout ready: dependencies, a build, and an OpenCL device. With --tests, also the programs
// that the tests drive; with --build-only, no device and no system package. It does only what is
// missing, and says first what it will run.

import { spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
// The tests that run on Windows need only a device.
const forTests = process.argv.includes('--tests') && process.platform !== 'win32';

/** What the tests need beside PoCL: any of the commands or the file will do, and the package gives one. */
const TEST_PROGRAMS = [
  { commands: ['chromium', 'chromium-browser', 'google-chrome'], package: 'chromium', variable: 'CHROMIUM' },
  { commands: ['pdftotext'], package: 'poppler-utils' },
  { commands: ['oclgrind'], package: 'oclgrind' },
  { file: '/usr/include/oclgrind/Plugin.h', package: 'liboclgrind-dev' },
  { commands: ['cc'], package: 'gcc' },
  { commands: ['clang'], package: 'clang' },
  { commands: ['c++'], package: 'g++' },
  { commands: ['git'], package: 'git' },
  { commands: ['ssh'], package: 'openssh-client' },
  { file: '/usr/sbin/sshd', package: 'openssh-server' },
  { file: '/usr/include/CL/cl.h', package: 'ocl-icd-opencl-dev' },
  { file: '/usr/lib/python3/dist-packages/pyopencl', package: 'python3-pyopencl' },
];

function onPath(command) {
  const file = process.platform === 'win32' ? `${command}.exe` : command;
  return (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, file)));
}

function run([command, ...args]) {
  console.error(`> ${[command, ...args].join(' ')}`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  return (
    spawnSync(command, args, { stdio: ['inherit', 2, 2], env, shell: process.platform === 'win32' })
      .status === 0
  );
}

function stop(message, code) {
  console.error(message);
  process.exit(code);
}

function modified(path) {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

/** `npm ci` builds too, through `prepare`. */
function installAndBuild() {
  const stale = modified('node_modules/.package-lock.json') < modified('package-lock.json');
  if (!run(stale ? ['npm', 'ci', '--include=dev'] : ['npm', 'run', '--silent', 'build']))
    stop('The build failed.', 1);
}

/** Tests run on PoCL, so for them no other device will do. */
function hasDevice() {
  const { stdout } = spawnSync(process.execPath, ['dist/cli/main.js', 'devices', '--json'], {
    encoding: 'utf8',
  });
  return JSON.parse(stdout).some(({ platform }) => !forTests || platform === 'Portable Computing Language');
}

function explainNoDevice() {
  spawnSync(process.execPath, ['dist/cli/main.js', 'doctor'], { stdio: 'inherit' });
  stop(`There is no ${forTests ? 'PoCL' : 'OpenCL'} device.`, 3);
}

async function installPackages() {
  const { PACKAGE_MANAGERS } = await import('../dist/pipeline/devices/packages.js');
  const manager = PACKAGE_MANAGERS.find(({ command }) => onPath(command));
  const needsDevice = !hasDevice();
  const missing = TEST_PROGRAMS.filter(
    ({ commands = [], file = '', variable }) =>
      forTests && !commands.some(onPath) && !existsSync(file) && !process.env[variable],
  );
  const programs = missing.map((program) => program.package);
  if (!needsDevice && programs.length === 0) return;
  if (!manager)
    return needsDevice ? explainNoDevice() : stop(`The tests need ${programs.join(', ')}: install them.`, 1);

  const packages = [...(needsDevice ? manager.opencl : []), ...programs];
  const commands = [manager.refresh, [...manager.install, ...packages]]
    .filter(Boolean)
    .map((args) => [manager.command, ...args]);
  // Without a terminal, sudo must not wait for a password.
  const sudo = process.getuid?.() === 0 ? [] : ['sudo', ...(process.stdin.isTTY ? [] : ['-n'])];
  const spelled = commands.map((command) => [...sudo.slice(0, 1), ...command].join(' ')).join(' && ');
  console.error(
    `${needsDevice ? 'There is no OpenCL device to run on' : 'The tests need more programs'}, so this will now run:\n  ${spelled}`,
  );
  // A refresh that fails for one unrelated source need not stop the install.
  const installed = commands.map((command) => run([...sudo, ...command])).at(-1);
  if (!installed) stop(`That did not work here. Run it yourself, and then start again:\n  ${spelled}`, 3);
  if (!hasDevice()) explainNoDevice();
}

installAndBuild();
if (!process.argv.includes('--build-only')) await installPackages();
