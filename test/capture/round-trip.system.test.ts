// From a program to a faster one, by the tutorial's own programs and commands.

import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readResults } from '../../src/pipeline/results/read.js';
import { bench, DEVICE, ROOT, scratch } from '../support/bench.js';
import { STRICT_COMPILERS } from '../support/compilers.js';
import { TWO_SAMPLES } from '../support/workers.js';
import { edit } from './support.js';

const STEP = /^## 5\. .*?```c\n(.*?)```.*?```sh\n(.*?)\n```/ms;

test('a captured, tuned and rebuilt program computes what it did before, as C99 and as C++', async () => {
  const [, source, commands] = STEP.exec(readFileSync(join(ROOT, 'docs/tutorial.md'), 'utf8'));
  const cwd = scratch({ 'smooth.c': source });
  const run = (program: string, ...args: string[]) => execFileSync(program, args, { cwd, encoding: 'utf8' });
  const printed: string[] = [];
  for (const [program, ...args] of commands.split('\n').map((line) => line.split(' '))) {
    if (program !== 'bench') {
      printed.push(run(program, ...args));
      continue;
    }
    const [flags, where] =
      args[0] === 'tune' ? [['--rounds', '1', ...DEVICE], { backend: TWO_SAMPLES }] : [[], { env: {} }];
    const { code, stdout, stderr } = await bench([...args, ...flags], { cwd, ...where });
    expect(code, stdout + stderr).toBe(0);
    printed.push(stdout);
  }

  const [, checksum] = /^-DSTEP=1 in groups of 8 gives (\d+)\n$/.exec(printed[1]);
  const { cases, searches } = readResults(join(cwd, 'tuning'));
  expect(cases.map(({ validated }) => validated)).toEqual(Array(9).fill(true));
  const [winner] = searches[0].winners;
  const expected = `-DSTEP=${winner.STEP} in groups of ${winner.group} gives ${checksum}\n`;
  expect(printed.at(-1)).toBe(expected);
  for (const [compiler, ...flags] of STRICT_COMPILERS) {
    run(compiler, ...flags, '-DTUNED', 'smooth.c', '-o', 'strict', '-lOpenCL');
    expect(run('./strict')).toBe(expected);
  }
});

test.each(['gcc', 'clang'])(
  'a program is traced, fused and injected, with the library built by %s',
  async (CC) => {
    const [section] = /^## 6\. .*?^## /ms.exec(readFileSync(join(ROOT, 'docs/tutorial.md'), 'utf8'));
    const [[, , source], ...blocks] = section.matchAll(/^```(\w+)\n(.*?)^```$/gms);
    const cwd = scratch({ 'frames.c': source });
    const ended = [];
    for (const [, language, text] of blocks) {
      for (const [, file, lines] of text.matchAll(/^--- (.*)\n((?:[-+](?!--).*\n)+)/gm)) {
        const side = (sign: string) =>
          lines
            .split('\n')
            .flatMap((line) => (line[0] === sign ? line.slice(1) : []))
            .join('\n');
        edit(join(cwd, file), [side('-'), side('+')]);
      }
      for (const [program, ...args] of language === 'sh'
        ? text
            .trim()
            .split('\n')
            .map((line) => line.split(' '))
        : []) {
        if (program !== 'bench') execFileSync(program, args, { cwd });
        else
          ended.push(
            await bench([...args, ...(args[0] === 'compare' ? ['--time', '1ms', '--json', ...DEVICE] : [])], {
              cwd,
              env: { CC },
            }),
          );
      }
    }
    expect(ended.map(({ code, stderr }) => code && stderr)).toEqual([0, 0, 0, 0, 0]);
    const [traced, sequence, compared, captured, injected] = ended;
    const alone = execFileSync('./frames', { cwd, encoding: 'utf8' });
    for (const { stdout } of [traced, sequence, captured, injected]) expect(stdout).toBe(alone);
    expect(traced.stderr).toMatch(/square +20 .*upload +20 .* 20 MiB .*download → upload +19/s);
    expect(sequence.stderr).toContain("sequence: Launches 3 to 4 of the program's 40, which are one turn");
    expect(JSON.parse(compared.stdout).cases).toMatchObject([{ ratio: expect.anything() }]);
    expect(injected.stderr).toMatch(/replaced .*\n +square +20 .*×\n/);
  },
);
