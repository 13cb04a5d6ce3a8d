// What `bench trace` prints at the end.

import type { Part, Trace } from '../../commands/trace/trace.js';
import { joinParagraphs } from '../../pipeline/report/terminal/grid.js';
import {
  counted,
  formatCount,
  formatRate,
  formatSize,
  formatTime,
} from '../../pipeline/report/text/units.js';
import { plainTable, shareOf } from './columns.js';

const MOST_ROWS = { kernel: 20, transfer: 4, 'gap between': 5 };

export function describeTrace(trace: Trace): string {
  const { ending, phases, kernels, transfers, gaps, builds, untimed, estimated, unseen, file } = trace;
  const hidden = unseen ? [`note: ${unseen}`] : [];
  if (!file) return joinParagraphs([hidden]);
  const whole = ending.ended - ending.began;
  const spent = {
    time: ({ time }: { time: number }): string => formatTime(time),
    share: ({ time }: { time: number }): string => shareOf(time, whole),
  };
  const overview = Object.entries({
    'the device works': phases.busy,
    'it waits for the host between commands': phases.gaps,
    'it waits for the driver to start a queued command': phases.driver,
    [`it waits for ${counted(builds, 'build')}`]: phases.builds,
    'the host alone, before the first command': phases.before,
    'the host alone, after the last': phases.after,
  }).flatMap(([name, time]) => (time > 0 ? { name, time } : []));
  const table = (title: keyof typeof MOST_ROWS, parts: Part[]): string[] => {
    const rest = parts.length - MOST_ROWS[title];
    const lines = plainTable(parts.slice(0, MOST_ROWS[title]), {
      [title]: ({ name }) => name,
      count: ({ count }) => formatCount(count),
      mean: ({ time, count }) => formatTime(time / count),
      ...spent,
      size: ({ bytes }) => (title === 'transfer' && bytes ? formatSize(bytes) : ''),
      rate: ({ bytes, time }) =>
        title === 'transfer' && bytes && time ? formatRate((1e9 * bytes) / time, 'B/s') : '',
    });
    return rest > 0 ? [...lines, `  and ${formatCount(rest)} more`] : lines;
  };
  return joinParagraphs([
    plainTable(overview, { [`The program ran for ${formatTime(whole)}`]: ({ name }) => name, ...spent }),
    table('kernel', kernels),
    table('transfer', transfers),
    table('gap between', gaps),
    [
      ...hidden,
      ...(estimated > 0
        ? [
            `note: the times of ${formatCount(estimated)} brief launches are estimated from a sample, since timing each would slow the program`,
          ]
        : []),
      ...(untimed > 0 ? [`note: the driver gave no time for ${counted(untimed, 'command')}`] : []),
    ],
    [`Wrote ${file}, which https://ui.perfetto.dev opens.`],
  ]);
}
