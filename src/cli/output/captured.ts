// What `bench capture` prints at the end.

import { quote } from 'shlex';
import type { Capture, KernelOutcome } from '../../commands/capture/capture.js';
import { grid, joinParagraphs, painter } from '../../pipeline/report/terminal/grid.js';
import { formatCount, formatTime } from '../../pipeline/report/text/units.js';
import { groupBy } from '../../pipeline/results/group-by.js';

function totalOf({ time = 0, launches }: KernelOutcome): number {
  return time * launches;
}

export function describeCapture({ kernels, suite, enough }: Capture, globs: string[] = []): string {
  if (kernels.length === 0)
    return 'No kernel was launched, so nothing was captured.\n  hint: a program is not seen if its OpenCL loader is linked statically, or if it clears LD_PRELOAD\n';
  const paint = painter(false);
  const ranked = kernels.toSorted((a, b) => totalOf(b) - totalOf(a));
  const total = ranked.reduce((sum, each) => sum + totalOf(each), 0);
  const column = (
    title: string,
    right: boolean,
    cell: (kernel: KernelOutcome) => string,
  ): Parameters<typeof grid>[0][number] => ({
    title,
    right,
    cells: ranked.map((kernel) => paint(cell(kernel))),
  });
  const table = grid(
    [
      column('kernel', false, ({ name }) => name),
      column('launches', true, ({ launches }) => formatCount(launches)),
      column('mean time', true, ({ time }) => (time ? formatTime(time) : '')),
      column('share', true, (each) => (each.time ? `${((100 * totalOf(each)) / total).toFixed(1)}%` : '')),
      column('benchmark', false, ({ status }) => status),
    ],
    paint,
  );
  const said = ranked.flatMap(({ name, status, notes }) => notes.map((note) => ({ name, note, status })));
  const notes = groupBy(said, ({ status, note }) => `${status} ${note}`).flatMap((alike) => {
    const [{ name, status, note }] = alike;
    const others =
      alike.length > 1
        ? `\nThe same for ${alike
            .slice(1)
            .map((each) => each.name)
            .join(', ')}`
        : '';
    return `${name}${status === 'left out' ? ' is left out' : ''}: ${note}${others}`
      .split('\n')
      .map((line, at) => `${at > 0 ? '  ' : ''}${paint(line)}`);
  });
  if (enough) notes.push(`hint: --max-data ${enough} is enough for all, or keep fewer kernels with --kernel`);
  const unmatched = kernels.every(({ status }) => status === 'not chosen');
  const last = suite
    ? [`Wrote ${suite}.`, `Next: bench run ${quote(suite)}`]
    : [
        unmatched
          ? `No kernel matches --kernel ${globs.join(',')}, so no suite was written.`
          : 'No kernel could be kept, so no suite was written.',
      ];
  return joinParagraphs([table, notes, last]);
}
