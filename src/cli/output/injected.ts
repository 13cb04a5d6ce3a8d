// What `bench inject` prints at the end.

import type { Injected } from '../../commands/inject/inject.js';
import { joinParagraphs } from '../../pipeline/report/terminal/grid.js';
import { oneLine } from '../../pipeline/report/text/text.js';
import { formatCount, formatRatio, formatTime } from '../../pipeline/report/text/units.js';
import { plainTable } from './columns.js';

function notesOn({ name, missed, wrong, misfits, launches }: Injected): string[] {
  if (missed) return [`${name} was not replaced: ${missed}`];
  return [
    ...(wrong ? [`${name} is invalid, so it has no time: ${wrong}`] : []),
    ...(misfits > 0
      ? [`${name} ran as it was in ${misfits} of ${launches} launches, whose sizes the edit does not fit`]
      : []),
  ];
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
      'speed-up': ({ captured, time }) => (captured && time ? formatRatio(captured / time) : ''),
    },
  );
  const doubt = kernels.some(({ time }) => time)
    ? [
        'note: these are the means of two separate runs, and only `bench compare` tells a small gain from noise',
      ]
    : [];
  return joinParagraphs([table, [...kernels.flatMap(notesOn).map(oneLine), ...doubt]]);
}
