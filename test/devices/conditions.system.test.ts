// Machines on which the usual folders are missing, or cannot be written. Permissions do not bind root, so a folder
// that cannot be written is one under /proc, or one that a file stands in the way of.

import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { registeredDrivers } from '../../src/pipeline/devices/drivers.js';
import { bench, DEVICE, scratch } from '../support/bench.js';
import { repository } from '../support/git.js';
import { countingSuite } from '../support/running.js';

const POCL = registeredDrivers().find(({ library }) => library.includes('pocl'))?.library ?? '';

function machine(env: NodeJS.ProcessEnv) {
  const cwd = repository({ 's.yaml': countingSuite('1'), 'k.cl': 'kernel void k() {}', 'pocl.icd': POCL });
  const temporary = scratch();
  const usual = { OCL_ICD_VENDORS: `${cwd}/`, TMPDIR: temporary };
  return { cwd, temporary, env: { ...usual, ...env } };
}

const READ_ONLY_HOME = { HOME: '/proc', XDG_CACHE_HOME: undefined, POCL_CACHE_DIR: undefined };

test.each([
  ['a read-only home', READ_ONLY_HOME],
  ['a cache that a file stands in the way of', { XDG_CACHE_HOME: '/dev/null', POCL_CACHE_DIR: undefined }],
  ["PoCL's own folder read-only", { POCL_CACHE_DIR: '/proc' }],
])('with %s, PoCL builds and runs, and nothing is left behind', async (_, env) => {
  const where = machine(env);
  const { code, stdout, stderr } = await bench(['run', 's.yaml', '--rounds', '1', '--json'], where);
  expect([code, stdout && JSON.parse(stdout).cases], stderr).toMatchObject([0, [{ status: 'ok' }]]);
  expect(readdirSync(where.temporary)).toEqual([]);
});

test('with a read-only home, the doctor finds PoCL and no fault of it', async () => {
  const { code, stdout } = await bench(['doctor'], machine(READ_ONLY_HOME));
  expect([code, stdout]).toEqual([0, expect.stringMatching(/^ok: .*Portable/)]);
  expect(stdout).not.toMatch(/problem.*pocl/i);
});

test('where PoCL can write nowhere, that is the cause given, and nobody is told to install it', async () => {
  const where = machine({ ...READ_ONLY_HOME, TMPDIR: '/proc/none' });
  const cause = /PoCL cannot write its cache in \/proc\/\.cache\/pocl\/kcache.* in \/proc\/none/;
  const doctor = await bench(['doctor'], where);
  expect(doctor).toMatchObject({ code: 3, stdout: expect.stringMatching(cause) });
  expect(doctor.stdout).toContain('set POCL_CACHE_DIR or TMPDIR');
  expect(doctor.stdout).not.toMatch(/install.*pocl|reinstall/i);
  expect(await bench(['run', 's.yaml'], where)).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(cause),
  });
});

test.each([[['check', 's.yaml']], [['compare', '--against', 'HEAD', 's.yaml', ...DEVICE]]])(
  '%j names a TMPDIR that does not exist',
  async (args) => {
    const TMPDIR = join(scratch(), 'none');
    expect(await bench(args, machine({ TMPDIR }))).toEqual({
      code: 2,
      stdout: '',
      stderr: `error: cannot make a temporary folder in ${TMPDIR}: no such file or directory\n  hint: set TMPDIR to a folder that exists and can be written\n`,
    });
  },
);

test.each([[['run', 's.yaml', '--rounds', '1']], [['init', 'k.cl']]])(
  '%j needs no temporary folder, and is not stopped by a TMPDIR that is no folder',
  async (args) => {
    const { code, stderr } = await bench(args, machine({ TMPDIR: '/dev/null' }));
    expect(code, stderr).toBe(0);
  },
);

/** Makes Node's `homedir` fail, as it does for a user who has neither HOME nor an entry in /etc/passwd. */
const HOMELESS = `
require('node:os').homedir = () => { throw new Error('uv_os_homedir returned ENOENT'); };
require('node:module').syncBuiltinESMExports();`;

test.each(['read-only', 'no'])('a user with %s home can capture a program', async (home) => {
  const preload = join(scratch({ 'homeless.cjs': HOMELESS }), 'homeless.cjs');
  const where = machine({ ...READ_ONLY_HOME, NODE_OPTIONS: home === 'no' ? `--require ${preload}` : '' });
  const { code, stdout, stderr } = await bench(
    ['capture', '--', 'sh', '-c', 'test -f "$LD_PRELOAD" && echo ran'],
    where,
  );
  expect([code, stdout], stderr).toEqual([1, 'ran\n']);
  expect(readdirSync(where.temporary)).toEqual([]);
});
