// What `bench inject` prints at the end.

import type { Injected } from '../../commands/inject/inject.js';
import { joinParagraphs } from '../../pipeline/report/terminal/grid.js';
import { oneLine } from '../../pipeline/report/text/text.js';
import { formatCount, formatRatio, formatTime } from '../../pipeline/report/text/units.js';
import { plainTable } from './columns.js';

/** A first launch may take a hundred times as long as the rest, and a median of fewer than these does not leave it out. */
const FEWEST_LAUNCHES = 3;

function notesOn({
  name,
  missed,
  wrong,
  misfits,
  refused,
  doubt,
  launches,
  captured,
  time,
}: Injected): string[] {
  if (missed) return [`${name} was not replaced: ${missed}`];
  return [
    wrong && `is invalid, so it has no time: ${wrong}`,
    refused > 0 && `has no time, since the driver refused ${refused} of its launches`,
    misfits > 0 &&
      `was given the program's work-group size in ${misfits} of its launches, which the new size does not divide`,
    time && doubt && `may be wrong: ${doubt}`,
    time && !captured && 'has no speed-up, since it ran at other sizes than in the capture',
    time && captured && launches < FEWEST_LAUNCHES && 'has no speed-up, since it ran too seldom',
  ].flatMap((note) => (note ? `${name} ${note}` : []));
}

export function describeInjection(kernels: Injected[]): string {
  if (kernels.length === 0)
    return 'The suite is as it was captured, so the program ran with its own kernels.\n';
  const table = plainTable(
    kernels.filter(({ missed }) => !missed),
    {
      replaced: ({ name }) => name,
      launches: ({ launches }) => formatCount(launches),
      captured: ({ captured }) => (captured ? formatTime(captured) : ''),
      now: ({ time, wrong }) => (wrong ? 'invalid' : time ? formatTime(time) : ''),
      'speed-up': ({ captured, time, launches }) =>
        captured && time && launches >= FEWEST_LAUNCHES ? formatRatio(captured / time) : '',
    },
  );
  const doubt = kernels.some(({ time }) => time)
    ? [
        'note: these are the medians of two separate runs, and only `bench compare` tells a small gain from noise',
      ]
    : [];
  return joinParagraphs([table, [...kernels.flatMap(notesOn).map(oneLine), ...doubt]]);
}
