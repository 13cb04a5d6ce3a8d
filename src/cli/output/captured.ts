// What `bench capture` prints.

import { createLogUpdate } from 'log-update';
import { quote } from 'shlex';
import type { Capture, KernelOutcome } from '../../commands/capture/capture.js';
import type { CaptureOptions } from '../../commands/capture/made.js';
import { joinParagraphs } from '../../pipeline/report/terminal/grid.js';
import { oneLine } from '../../pipeline/report/text/text.js';
import { formatCount, formatTime } from '../../pipeline/report/text/units.js';
import { groupBy } from '../../pipeline/results/group-by.js';
import { plainTable, shareOf } from './columns.js';

function totalOf({ time = 0, launches }: KernelOutcome): number {
  return time * launches;
}

/** On a terminal one line is redrawn. A log gets a line for each stage. */
export function stageView(): { update: NonNullable<CaptureOptions['onProgress']>; stop(): void } {
  const draw = process.stderr.isTTY ? createLogUpdate(process.stderr, { showCursor: true }) : undefined;
  let stage = '';
  return {
    update(doing, done, all): void {
      if (draw) draw(`${doing}: ${done} of ${all}`);
      else if (doing !== stage) console.error(`${doing}…`);
      stage = doing;
    },
    stop: () => draw?.clear(),
  };
}

export function describeCapture({ kernels, suite, enough, unseen }: Capture, globs: string[] = []): string {
  if (kernels.length === 0) return `Nothing was captured: ${unseen}.\n`;
  const ranked = kernels.toSorted((a, b) => totalOf(b) - totalOf(a));
  const total = ranked.reduce((sum, each) => sum + totalOf(each), 0);
  const table = plainTable(
    ranked,
    {
      kernel: ({ name }) => name,
      launches: ({ launches }) => formatCount(launches),
      'mean time': ({ time }) => (time ? formatTime(time) : ''),
      share: (each) => (each.time ? shareOf(totalOf(each), total) : ''),
      benchmark: ({ status }) => status,
    },
    ['benchmark'],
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
      .map((line, at) => `${at > 0 ? '  ' : ''}${oneLine(line)}`);
  });
  if (unseen) notes.push(`note: ${unseen}`);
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
