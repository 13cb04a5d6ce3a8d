import { mean } from 'simple-statistics';
import { keyAt } from '../charts/palette.js';
import { isFailure, tally } from '../doubts.js';
import type { Lineup } from '../lineup.js';
import { counted, formatRatio } from '../units.js';
import type { DeviceView } from './model.js';
import type { Standing } from './summary.js';

/** `leads in 3 of 5 benchmarks, ties in 1` */
function describeLeads(table: Standing[][], index: number): string | undefined {
  const contests = table.filter((row) => row[index]?.toLeader);
  if (contests.length === 0) return undefined;
  const led = contests.filter((row) => row[index]?.toLeader?.tie);
  const ties = led.filter((row) => row.filter(({ toLeader }) => toLeader?.tie).length > 1).length;
  return `leads in ${led.length - ties} of ${counted(contests.length, 'benchmark')}${ties > 0 ? `, ties in ${ties}` : ''}`;
}

/** `table` has a row of standings for each benchmark. */
export function deviceViews({ columns, baseline }: Lineup, table: Standing[][]): DeviceView[] {
  return columns.map((column, index) => {
    const { name, type, platform, driver } = column.device;
    const cases = [...column.cases.values()];
    const logs = table.flatMap((row) => row[index]?.toBaseline?.ratio ?? []).map(Math.log);
    return {
      ...keyAt(index, column.name),
      description: [...(name === column.name ? [] : [name]), type, platform, `driver ${driver}`].join(' · '),
      baseline: column === baseline,
      tally: tally(cases),
      failed: cases.some(isFailure),
      ratio: logs.length > 0 ? formatRatio(Math.exp(mean(logs))) : undefined,
      standing: describeLeads(table, index),
    };
  });
}
