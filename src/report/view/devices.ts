import { keyAt } from '../charts/palette.js';
import { shortName } from '../lineup/columns.js';
import { isFailure, tally } from '../lineup/doubts.js';
import type { Lineup } from '../lineup/lineup.js';
import { describeSpeedup, meanRatio, type Speedup } from '../lineup/speedup.js';
import type { Standing } from '../lineup/standings.js';
import { counted } from '../text/units.js';
import type { DeviceView } from './model.js';

/** `wins 3 and ties 1 of 5 benchmarks` */
function describeLeads(table: Standing[][], index: number): string | undefined {
  const contests = table.filter((row) => row[index]?.toLeader);
  if (contests.length === 0) return undefined;
  const led = contests.filter((row) => row[index]?.toLeader?.tie);
  const ties = led.filter((row) => row.filter(({ toLeader }) => toLeader?.tie).length > 1).length;
  return `wins ${led.length - ties}${ties > 0 ? ` and ties ${ties}` : ''} of ${counted(contests.length, 'benchmark')}`;
}

/** The geometric mean of the speed-ups. It is a tie only if all of them are. */
function overall(speedups: Speedup[]): Speedup {
  return {
    ratio: meanRatio(speedups),
    tie: speedups.every(({ tie }) => tie),
  };
}

/** `table` has a row of standings for each benchmark. */
export function deviceViews({ columns, baseline }: Lineup, table: Standing[][]): DeviceView[] {
  return columns.map((column, index) => {
    const { type, platform, driver } = column.device;
    const name = shortName(column.device);
    const cases = [...column.cases.values()];
    const speedups = table.flatMap((row) => row[index]?.toBaseline ?? []);
    return {
      ...keyAt(index, column.name),
      description: [...(column.name.includes(name) ? [] : [name]), type, platform, `driver ${driver}`].join(
        ' · ',
      ),
      baseline: column === baseline,
      tally: tally(cases),
      failed: cases.some(isFailure),
      ratio: speedups.length > 0 ? describeSpeedup(overall(speedups)) : undefined,
      standing: describeLeads(table, index),
    };
  });
}
