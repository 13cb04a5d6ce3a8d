import type { Command } from 'commander';
import { describeCase } from '../../core/stored/identity.js';
import type { Plan, Selection } from '../../pipeline/plan/plan.js';
import { withSelectionFlags } from '../flags.js';

interface Flags extends Selection {
  count?: boolean;
  json?: boolean;
}

function countLines({ spaces, count }: Plan): string[] {
  const lines = spaces.flatMap((space) => {
    const { combinations, cases, removed } = space.census();
    const { suite, name } = space.benchmark;
    const head = `${suite}/${name}: ${cases} case${cases === 1 ? '' : 's'}${removed.length > 0 ? ` of ${combinations} combinations` : ''}`;
    return [
      head,
      ...removed.map(
        (each) =>
          `  ${String(each.count).padStart(String(combinations).length)} removed by ${each.condition}`,
      ),
    ];
  });
  return spaces.length > 1 ? [...lines, `${count} cases in all`] : lines;
}

async function plan(suites: string[], { count, json, ...selection }: Flags): Promise<void> {
  const { loadSuites } = await import('../../pipeline/suite/load.js');
  const { makePlan, listCases, MAX_CASES } = await import('../../pipeline/plan/plan.js');
  const { identityOf } = await import('../../pipeline/plan/case.js');
  const planned = makePlan(loadSuites(suites), selection);
  for (const warning of planned.warnings) console.error(`warning: ${warning}`);
  if (count) {
    console.log(String(planned.count));
    return;
  }
  const cases = planned.count > MAX_CASES ? undefined : listCases(planned).map(identityOf);
  if (json) {
    const benchmarks = planned.spaces.map((space) => ({
      suite: space.benchmark.suite,
      benchmark: space.benchmark.name,
      ...space.census(),
    }));
    console.log(JSON.stringify({ count: planned.count, benchmarks, cases }));
    return;
  }
  const listing = cases?.map(describeCase) ?? [
    `The cases are not listed: there are more than the ${MAX_CASES} of one run. \`bench tune\` can search them.`,
  ];
  console.log(
    [...listing, '', ...countLines(planned)].map((line) => line.replace(/\p{Cc}/gu, ' ')).join('\n'),
  );
}

export function register(program: Command): void {
  const command = program
    .command('plan')
    .description('check suites and list their cases, without a device')
    .argument('<suites...>', 'suite files, or names of shipped suites');
  withSelectionFlags(command)
    .option('--count', 'print only the number of cases')
    .option('--json', 'print JSON')
    .action(plan);
}
