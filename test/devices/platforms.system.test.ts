import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { registeredDrivers } from '../../src/pipeline/devices/drivers.js';
import { bench, ROOT, scratch } from '../support/bench.js';
import { countingSuite } from '../support/running.js';

const POCL = {
  'pocl.icd': registeredDrivers().find(({ library }) => library.includes('pocl'))?.library ?? '',
};

/** A folder that is all that the loader knows of, and the first place where libraries are sought. */
function machine(files: Record<string, string>) {
  const cwd = scratch({ 'suite.yaml': countingSuite('1'), ...files });
  return { cwd, env: { OCL_ICD_VENDORS: `${cwd}/`, OCL_ICD_FILENAMES: '', LD_LIBRARY_PATH: cwd } };
}

function withBrokenDriver(...flags: string[]) {
  const where = machine(POCL);
  const library = join(where.cwd, 'libbroken.so');
  const source = join(ROOT, 'test/devices/broken-driver.c');
  execFileSync('cc', ['-shared', '-fPIC', '-Wl,-Bsymbolic', ...flags, '-o', library, source]);
  writeFileSync(join(where.cwd, 'broken.icd'), library);
  return where;
}

async function doctor(where: ReturnType<typeof machine>) {
  const { stdout, code } = await bench(['doctor', '--json'], where);
  const { devices, findings } = JSON.parse(stdout);
  return { code, devices, findings, codes: findings.map((finding: { code: string }) => finding.code) };
}

test('devices are listed as JSON, and the doctor finds nothing wrong', async () => {
  const where = machine(POCL);
  const { stdout, code } = await bench(['devices', '--json'], where);
  const text = expect.stringMatching(/./);
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject([
    { id: text, name: text, driver: text, platform: 'Portable Computing Language', type: 'cpu' },
  ]);
  const { devices, codes } = await doctor(where);
  expect(devices).toMatchObject([{ id: JSON.parse(stdout)[0].id }]);
  expect(codes.filter((each: string) => each !== 'nvidia-unregistered')).toEqual([]);
});

test('a driver that crashes is named, and the run uses the others', async () => {
  const where = withBrokenDriver('-DCRASH');
  const { stdout, stderr, code } = await bench(['run', 'suite.yaml', '--json'], where);
  expect(stderr).toMatch(/warning: the driver .*libbroken\.so.*SIGSEGV/);
  expect([code, JSON.parse(stdout).cases]).toMatchObject([0, [{ status: 'ok' }]]);
  expect(stdout).not.toContain('chatter');
});

test('a platform that answers with errors hides no other, and is one finding', async () => {
  const { code, devices, findings } = await doctor(withBrokenDriver());
  expect([code, devices.length]).toEqual([0, 1]);
  expect(
    findings.filter((finding: { code: string }) => finding.code !== 'nvidia-unregistered'),
  ).toMatchObject([
    { code: 'broken-platform', message: expect.stringMatching(/libbroken\.so.*CL_OUT_OF_HOST_MEMORY/) },
  ]);
});

test.each([
  ['no-loader', { 'libOpenCL.so.1': '', 'libOpenCL.so': '' }, 'the OpenCL loader is not installed'],
  ['no-driver', {}, 'no OpenCL device was found'],
])('with %s, each command exits 3 and says why', async (finding, files, cause) => {
  const where = machine(files);
  const listing = await bench(['devices', '--json'], where);
  const run = await bench(['run', 'suite.yaml', '--json'], where);
  const { code, findings } = await doctor(where);
  expect([listing.code, run.code, code]).toEqual([3, 3, 3]);
  expect([JSON.parse(listing.stdout), run.stdout]).toEqual([[], '']);
  expect(run.stderr).toMatch(new RegExp(`^error: ${cause}\n.*bench doctor`));
  expect(findings[0]).toMatchObject({ code: finding, remedy: expect.stringMatching(/pocl/i) });
  expect(existsSync(join(where.cwd, 'results'))).toBe(false);
});

test("the doctor says how to register NVIDIA's library, and names a driver that is not there", async () => {
  const where = machine({ ...POCL, 'libnvidia-opencl.so.1': '', 'gone.icd': 'libgone.so' });
  const { code, codes, findings } = await doctor(where);
  expect([code, codes]).toEqual([0, ['unused-driver', 'nvidia-unregistered']]);
  expect(findings[0].message).toContain('libgone.so');
  expect(findings[1].remedy).toContain(`echo ${join(where.cwd, 'libnvidia-opencl.so.1')} | sudo tee`);
});

test('BENCH_OPENCL_LIBRARY names the library, and is blamed if that is none', async () => {
  const { cwd, env } = machine({ ...POCL, 'libOpenCL.so.1': '', 'libOpenCL.so': '' });
  const loader = execFileSync('cc', ['-print-file-name=libOpenCL.so.1'], { encoding: 'utf8' }).trim();
  const devicesWith = (library: string) =>
    bench(['devices'], { cwd, env: { ...env, BENCH_OPENCL_LIBRARY: library } });
  expect((await devicesWith(loader)).code).toBe(0);
  expect(await devicesWith('libm.so.6')).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('BENCH_OPENCL_LIBRARY names libm.so.6, which does not load'),
  });
});

test('a library that loads but has no platform gives way to one that has', async () => {
  const where = machine({ ...POCL, 'empty.c': 'int clGetPlatformIDs(void) { return -1001; }' });
  const loader = execFileSync('cc', ['-print-file-name=libOpenCL.so.1'], { encoding: 'utf8' }).trim();
  execFileSync('cc', ['-shared', '-fPIC', '-o', 'libOpenCL.so.1', 'empty.c'], { cwd: where.cwd });
  copyFileSync(loader, join(where.cwd, 'libOpenCL.so'));
  const { stdout, stderr, code } = await bench(['run', 'suite.yaml', '--json'], where);
  expect(code, stderr).toBe(0);
  expect(JSON.parse(stdout).cases).toMatchObject([{ status: 'ok' }]);
});
