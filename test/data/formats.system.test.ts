// Records, pictures and tables, into buffers and out again. NumPy itself writes and reads the records.

import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { runSuite, scratch } from '../support/bench.js';

const python = (code: string, cwd: string) =>
  execFileSync('/usr/bin/python3', ['-c', `import numpy as np\n${code}`], { cwd, encoding: 'utf8' });

function dumped(cwd: string, ending: string) {
  const paths = readdirSync(join(cwd, 'dump'), { recursive: true, encoding: 'utf8' });
  return join(cwd, 'dump', paths.find((path) => path.endsWith(ending)) ?? ending);
}

const ARGS = ['--rounds', '1', '--dump', 'dump'];
const DEFAULTS = 'defaults: { iterations: 1, warmup: 0, run: { copy: a, to: b } }';

test('records load by the names of their fields, whatever their padding and order, and are dumped', async () => {
  const made = scratch();
  python(
    `kind = np.dtype([('box', [('low', 'i2', 2)], 2), ('id', 'u8'), ('at', 'f4', 3), ('spare', 'f8')], align=True)
a = np.zeros(2, kind)
a['at'], a['id'], a['box']['low'] = [[1, 2, 3], [4, 5, 6]], [2 ** 63, 7], np.arange(8).reshape(2, 2, 2)
np.save('a.npy', a)`,
    made,
  );
  const suite = `${DEFAULTS}
benchmarks:
  records:
    structs: { Box: { low: short2 }, Thing: { at: float3, id: ulong, box: "Box[2]" } }
    buffers: { a: { type: Thing, fill: { file: a.npy } }, b: { type: Thing, length: 2 } }
    validate: ["b.at[i] == i + 1", "b.id == [2 ** 63, 7]", "b.box.low[i] == i"]`;
  const files = { 'a.npy': readFileSync(join(made, 'a.npy')) };
  const { cases, cwd } = await runSuite(suite, { files, args: ARGS });
  expect(cases).toMatchObject([{ status: 'ok', validated: true }]);
  const same = `a, b = np.load('a.npy'), np.load(${JSON.stringify(dumped(cwd, 'b.npy'))})
print(b.dtype.names, [np.array_equal(a[name], b[name]) for name in b.dtype.names])`;
  expect(python(same, cwd)).toBe("('at', 'id', 'box') [True, True, True]\n");
});

test('a PNG gives an image its sizes and pixels, and is dumped as it came', async () => {
  const pixels = Buffer.from(Array.from({ length: 24 }, (_, at) => 10 * at));
  const grey = Buffer.from([0, 51, 255].flatMap((shade) => [shade, shade, shade, 255]));
  const files = {
    'colour.png': PNG.sync.write({ width: 3, height: 2, data: pixels } as PNG),
    'grey.png': PNG.sync.write({ width: 1, height: 3, data: grey } as PNG, { colorType: 0 }),
  };
  const suite = `${DEFAULTS}
benchmarks:
  colour:
    buffers:
      a: { type: uchar4, image: true, fill: { file: colour.png } }
      b: { type: uchar4, image: [width(a), height(a)] }
    validate: b[i] == 10 * i && width(b) == 3
  grey:
    buffers: { a: { type: float, fill: { file: grey.png } }, b: { type: float, length: 3 } }
    validate: b == [0, 0.2, 1]`;
  const { cases, cwd } = await runSuite(suite, { files, args: ARGS });
  expect(cases).toMatchObject(Array(2).fill({ status: 'ok', validated: true }));
  const saved = PNG.sync.read(readFileSync(dumped(cwd, 'colour/b.png')));
  expect([saved.width, saved.data]).toEqual([3, pixels]);
});

test('tables fill buffers and fields, and text that is read as raw gets a warning', async () => {
  const files = { 'data/a.tsv': 'key\tmass\n1\t0.5\n2\t1.5\n', 'a.dat': '1 2\n3 4\n' };
  const suite = `${DEFAULTS}
benchmarks:
  fields:
    parameters: { table: data/a.tsv }
    structs: { Row: { key: int, mass: half } }
    buffers:
      a: { type: Row, fill: { fields: { key: { file: $table, columns: key }, mass: { file: $table, columns: 2 } } } }
      b: { type: Row, length: 2 }
    validate: ["b.key == [1, 2]", "b.mass == [0.5, 1.5]"]
  told:
    buffers: { a: { type: long, fill: { file: a.dat, format: table } }, b: { type: long, length: 4 } }
    validate: b[i] == i + 1 && width(a) == 2
  untold:
    buffers: { a: { type: int, fill: { file: a.dat } }, b: { type: int, length: 2 } }
    validate: b == a`;
  const { cases, stderr } = await runSuite(suite, { files, args: ['--rounds', '1'] });
  expect(cases).toMatchObject(Array(3).fill({ status: 'ok', validated: true }));
  const warned = cases.map(({ warnings }) => warnings.some(({ code }) => code === 'raw-text'));
  expect(warned).toEqual([false, false, true]);
  expect(stderr).toContain('a.dat looks like text');
});
