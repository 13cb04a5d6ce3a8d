import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from './support/bench.js';

const SOURCE = join(ROOT, 'src');

/** The table on the architecture page is the rule. Its lists name a folder by its last part. */
const rows = [
  ...readFileSync(join(ROOT, 'docs/architecture.md'), 'utf8').matchAll(/^\| `([\w/]+)\/` \|.*\| (.*) \|$/gm),
];
const allowed = new Map(rows.map(([, folder, list]) => [basename(folder), list.split(', ')]));

/** The first row that holds a file, since `worker/opencl/` stands above `worker/`. */
const folderOf = (file) =>
  basename(rows.find(([, folder]) => file.startsWith(join(folder, sep)))?.[1] ?? file);

const imports = readdirSync(SOURCE, { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.ts') && file.includes(sep))
  .flatMap((file) =>
    [...readFileSync(join(SOURCE, file), 'utf8').matchAll(/(?:from |import\()'([^']+)'/g)].map(
      ([, target]) => ({
        file,
        from: folderOf(file),
        to: target.startsWith('.') ? folderOf(join(dirname(file), target)) : undefined,
        target,
      }),
    ),
  );

test('every folder of the source stands in the table', () => {
  expect([...allowed.keys()]).toEqual(expect.arrayContaining([...new Set(imports.map(({ from }) => from))]));
});

test('each folder imports only what the table allows', () => {
  const forbidden = imports.filter(({ from, to }) => to && to !== from && !allowed.get(from)?.includes(to));
  expect(forbidden.map(({ file, target }) => `${file} imports ${target}`)).toEqual([]);
});

test('the table lets a folder import only from those above it', () => {
  const order = [...allowed.keys()];
  const upward = order.flatMap((folder, place) =>
    allowed
      .get(folder)
      .filter((other) => other !== 'nothing' && !order.slice(0, place).includes(other))
      .map((other) => `${folder} may import ${other}`),
  );
  expect(upward).toEqual([]);
});

/** Steps hold steps, and a fill of fields holds fills. So a kind may import the union of all kinds from its index. */
const RECURSIVE_KIND = /^import type \{ (Step|StepSpec|FillSpec) \} from '\.\/index\.js';$/m;

test('no file imports itself through others, even for types, except as a recursive kind must', () => {
  const importsOf = (file) =>
    [
      ...readFileSync(file, 'utf8')
        .replace(RECURSIVE_KIND, '')
        .matchAll(/(?:from |import\(?\s*)'(\.[^']+)\.js'/g),
    ].map(([, target]) => resolve(dirname(file), `${target}.ts`));
  const [done, circles] = [new Set(), []];
  const walk = (file, path) => {
    if (path.includes(file)) circles.push([...path, file].map((each) => relative(SOURCE, each)).join(' → '));
    else if (!done.has(file)) for (const next of importsOf(file)) walk(next, [...path, file]);
    done.add(file);
  };
  for (const { file } of imports) walk(join(SOURCE, file), []);
  expect(circles).toEqual([]);
  expect(done.size).toBeGreaterThan(100);
});

test('only the OpenCL binding knows koffi', () => {
  expect(imports.filter(({ target }) => target === 'koffi').map(({ from }) => from)).toEqual(['opencl']);
});
