// Hosts that lack something, refuse, chatter or vanish.

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { seededRandom } from '../../src/commands/tune/random.js';
import { bench, DEVICE, scratch, start } from '../support/bench.js';
import { countingSuite, journalLines, resultsIn, until } from '../support/running.js';
import { anotherMachine, type HostSetup, hosts } from './sshd.js';

const RUN = ['run', 's.yaml', '-o', 'out', ...DEVICE];

async function runOn(setup: HostSetup, files: Record<string, string> = { 's.yaml': countingSuite('1') }) {
  const [made, cwd] = [hosts({ box: setup }), scratch(files)];
  return { ...made, cwd, ...(await bench([...RUN, '--on', 'box'], { cwd, env: made.env })) };
}

test('a host with no Node is brought this one, once', async () => {
  // PoCL needs its linker.
  const programs = { ld: 'exec /usr/bin/ld "$@"' };
  const { code, stderr, cwd, env, kept, passed } = await runOn({ bare: true, programs });
  expect(code, stderr).toBe(0);
  expect(kept('box')).toContain(`node-${process.version}-${process.arch}`);
  expect((await bench([...RUN, '--on', 'box', '--force'], { cwd, env })).code).toBe(0);
  expect(passed('box').up).toBeLessThan(50_000);
});

test.each([
  ['exit 1', 'is missing'],
  ['echo 18.19.0 linux arm64 15', 'is 18.19.0, which is older than 20.19'],
  ['echo 22.1.0 linux arm 15', 'is a 32-bit one'],
])('a host of another kind is told what to install: %s', async (node, fault) => {
  const { code, stderr } = await runOn({ programs: { node, uname: 'echo Linux mips64' } });
  expect([code, stderr]).toEqual([
    3,
    expect.stringContaining(`error: box: its Node ${fault}, and this machine's is for`),
  ]);
  expect(stderr).toMatch(/hint: install the 64-bit Node \d+ for Linux mips64 there/);
});

test("the binding for another processor comes from this side's npm", async () => {
  const preload =
    "if (process.execArgv.includes('-p')) Object.defineProperty(process, 'arch', { value: 'loong64' });";
  const { env, root, cache, kept } = hosts({ box: { preload } });
  const npm = (text: string) => writeFileSync(join(root, 'bin/npm'), `#!/bin/sh\n${text}`, { mode: 0o755 });
  npm('echo there is no network >&2; exit 1');
  expect(await bench(['devices', '--on', 'box'], { env })).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/no network[\s\S]*npm install .* @koromix\/koffi-linux-loong64@\d/),
  });
  const binding = 'node_modules/@koromix/koffi-linux-loong64';
  npm(`mkdir -p ${binding} && cp package.json ${binding}/koffi.node`);
  await bench(['devices', '--on', 'box'], { env });
  expect(readFileSync(join(cache('box'), kept('box')[0], binding, 'koffi.node'), 'utf8')).toMatch(
    /loong64":"\d/,
  );
});

test('a refused key and an unknown host key are named, and nothing is written', async () => {
  const { code, stderr, cwd, root, env } = await runOn({ refusesKey: true });
  expect([code, stderr]).toEqual([
    3,
    expect.stringMatching(/^error: box: it refused the login\n[\s\S]*ssh-copy-id/),
  ]);
  expect(existsSync(join(cwd, 'out'))).toBe(false);
  writeFileSync(join(root, 'known'), '');
  const { stdout } = await bench(['doctor', '--on', 'box'], { env });
  expect(stdout).toMatch(/^problem: box: ssh does not trust its host key\n[\s\S]*remedy: log in once/);
});

test('an unknown host, and a missing ssh, are named', async () => {
  // A real ssh would ask a name server.
  const folder = scratch();
  expect((await bench(['devices', '--on', 'x'], { env: { PATH: folder } })).stderr).toContain(
    '`ssh` is not installed',
  );
  const said = 'ssh: Could not resolve hostname x: Name or service not known';
  writeFileSync(join(folder, 'ssh'), `#!/bin/sh\necho '${said}' >&2; exit 255`, { mode: 0o755 });
  expect(await bench(['devices', '--on', 'x'], { env: { PATH: folder } })).toMatchObject({
    code: 3,
    stderr: expect.stringContaining(`error: x: ssh knows no such host\n  ${said}\n  hint:`),
  });
});

test.each(['-oProxyCommand=true', 'a b', 'a;b', '$(a)', 'a,b', ''])(
  '%j is refused as a name',
  async (name) => {
    expect(await bench(['devices', `--on=${name}`], { env: { PATH: scratch() } })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("is not a host's name"),
    });
  },
);

test('a chatty login script gets a warning, and a cache folder may have any name', async () => {
  const login = `printf 'Welcome!\\n\\033[1mno newline'; echo psst >&2; export XDG_CACHE_HOME="$HOME/a \\$b 'c'"`;
  const { code, stderr } = await runOn({ login });
  expect([code, stderr]).toEqual([
    0,
    expect.stringContaining('box: its login script prints text, which is ignored: Welcome!\n'),
  ]);
});

test('text in the midst of the link is named', async () => {
  const { code, stderr } = await runOn({
    preload: "if (/agent/.test(process.argv[1])) setTimeout(console.log, 1, 'You have mail.');",
  });
  expect(code).not.toBe(0);
  expect(stderr).toMatch(/box: something there printed into the link.*You have mail/);
});

test('a disk that is full for the program is named, and keeps no part of it', async () => {
  const { code, stderr, kept } = await runOn({ programs: { head: 'command -p head "$@" >/dev/full' } });
  expect([code, stderr]).toEqual([3, expect.stringContaining('error: box: its disk is full')]);
  expect(kept('box')).toEqual([]);
});

test("a disk that is full for the suite's files fails no case", async () => {
  const preload = `const fs = require('node:fs');
fs.appendFileSync = (_, bytes) => fs.writeFileSync('/dev/full', bytes);
require('node:module').syncBuiltinESMExports();`;
  const { code, stderr, cwd } = await runOn({ preload });
  expect([code, stderr]).toEqual([1, expect.stringMatching(/box: its disk is full[\s\S]*--resume out/)]);
  expect(resultsIn(join(cwd, 'out'))).toMatchObject({ cases: [], run: { complete: false } });
});

test.each(['SIGINT', 'SIGKILL'] as const)(
  '%s during an endless kernel leaves nothing running',
  async (signal) => {
    const [{ env, processes }, cwd] = [
      hosts({ box: {} }),
      scratch({ 's.yaml': countingSuite('[1, 2]', 'n == 2') }),
    ];
    const { child, done } = start([...RUN, '--on', 'box', '--timeout', '1000s'], { cwd, env });
    await until(() => journalLines(join(cwd, 'out')).length > 2);
    expect(processes('box').length).toBeGreaterThan(1);
    child.kill(signal);
    const { code, stderr } = await done;
    await until(() => processes('box').length === 0);
    if (signal === 'SIGKILL') return;
    expect([code, stderr]).toEqual([130, expect.not.stringContaining('lost')]);
    expect(resultsIn(join(cwd, 'out')).cases).toMatchObject([{ status: 'ok', parameters: { n: 1 } }]);
  },
);

test('a host that shuts down does not fail the case under way', async () => {
  const [{ env, processes }, cwd] = [
    hosts({ box: {} }),
    scratch({ 's.yaml': countingSuite('[1, 2]', 'n == 2') }),
  ];
  const { done } = start([...RUN, '--on', 'box', '--timeout', '1000s'], { cwd, env });
  await until(() => journalLines(join(cwd, 'out')).length > 2);
  const agent = processes('box').find((pid) =>
    readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('agent'),
  );
  process.kill(agent, 'SIGTERM');
  expect(await done).toMatchObject({ code: 1, stderr: expect.stringContaining('box: the link was lost') });
  expect(resultsIn(join(cwd, 'out')).cases).toMatchObject([{ status: 'ok', parameters: { n: 1 } }]);
});

test('a link that is cut at random moments loses nothing', async () => {
  const { env, cutAfter, passed, processes } = hosts({
    steady: {},
    shaky: { preload: anotherMachine('shaky') },
  });
  const cwd = scratch({
    's.yaml': countingSuite('{ from: 1, to: 12 }').replace('iterations: 2', 'iterations: 5'),
  });
  const [out, random] = [join(cwd, 'out'), seededRandom(1)];
  const bytes = () => passed('shaky').up + passed('shaky').down;
  const onSteady = () => resultsIn(out).cases.filter(({ host }) => host === 'steady');

  // While the program is being copied.
  cutAfter('shaky', 1e5 + 1e6 * random());
  expect((await bench(['devices', '--on', 'shaky'], { env })).code).toBe(3);
  cutAfter('shaky');
  for (const _ of ['copies', 'only greets'])
    expect((await bench(['devices', '--on', 'shaky'], { env })).code).toBe(0);
  const greeting = bytes();

  cutAfter('shaky', greeting + 2e4 * (1 + random()));
  const first = await bench([...RUN, '--on', 'steady', '--on', 'shaky'], { cwd, env });
  expect([first.code, first.stderr]).toEqual([
    1,
    expect.stringMatching(/shaky: the link was lost[\s\S]*--resume out/),
  ]);
  const steady = onSteady();
  expect(steady).toMatchObject(Array(12).fill({ status: 'ok', rounds: [1, 1, 1, 1, 1] }));

  // A host that no longer answers keeps what it had.
  const before = resultsIn(out).cases;
  cutAfter('shaky', 0);
  expect((await bench(['run', '--resume', 'out'], { cwd, env })).code).toBe(1);
  expect(resultsIn(out).cases).toEqual(before);

  let cuts = 0;
  for (; !resultsIn(out).run.complete && cuts < 30; cuts++) {
    const journal = journalLines(out);
    cutAfter('shaky', greeting + 6e4 * random());
    await bench(['run', '--resume', 'out'], { cwd, env });
    expect(journalLines(out).slice(0, journal.length)).toEqual(journal);
    expect(resultsIn(out).cases.filter(({ status }) => status !== 'ok')).toEqual([]);
  }
  expect(cuts).toBeGreaterThan(2);
  expect(resultsIn(out).cases).toMatchObject(Array(24).fill({ validated: true, rounds: [1, 1, 1, 1, 1] }));
  expect(onSteady()).toEqual(steady);
  // The header, and for each device its calibration and each round once.
  expect(journalLines(out)).toHaveLength(1 + 2 * (1 + 12 * 5));
  await until(() => processes('shaky').length === 0);
  expect(await bench(['run', '--resume', 'out', '--on', 'steady'], { cwd, env })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('cannot resume: --on is now'),
  });
});

test('a search whose link is cut names no winner, until it is resumed', async () => {
  const suite = `${countingSuite('{ from: 1, to: 12 }')}    metrics: { size: { value: n, better: higher } }\n`;
  const [{ env, cutAfter, passed }, cwd] = [hosts({ box: {} }), scratch({ 's.yaml': suite })];
  for (const _ of ['copies', 'only greets']) await bench(['devices', '--on', 'box'], { env });
  cutAfter('box', passed('box').up + passed('box').down + 3e4);
  const cut = await bench(['tune', ...RUN.slice(1), '--on', 'box'], { cwd, env });
  expect([cut.code, cut.stdout]).toEqual([1, expect.stringContaining('No winner yet')]);
  cutAfter('box');
  expect((await bench(['tune', '--resume', 'out'], { cwd, env })).code).toBe(0);
  expect(resultsIn(join(cwd, 'out')).searches).toMatchObject([{ winners: [{ n: 12 }] }]);
});
