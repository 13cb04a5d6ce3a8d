import type { Fields } from './fields.js';
import { givesLength, readFill } from './fills/index.js';
import type { BufferSpec } from './model.js';
import { type Entry, entriesOf, field } from './yaml/tree.js';

export function readBuffer({ name, key, value: node }: Entry, fields: Fields): BufferSpec {
  const view = fields.optional(node, 'view', fields.expression);
  const word = field(node, 'image');
  const flag = word?.kind === 'scalar' ? fields.expression(word).text : undefined;
  // An image over a buffer mostly has one size, which needs no brackets.
  const isFlag = flag !== undefined && (!view || flag === 'true' || flag === 'false');
  const buffer: BufferSpec = {
    name,
    at: key,
    type: fields.required(node, 'type', fields.text),
    view,
    first: fields.optional(node, 'at', fields.expression),
    length: fields.optional(node, 'length', fields.expression),
    shape: fields.optional(node, 'shape', fields.expressions),
    image: fields.optional(node, 'image', (sizes) => (isFlag ? [] : fields.expressions(sizes))),
    normalized: fields.optional(node, 'normalized', fields.expression),
    memory: fields.optional(node, 'memory', fields.text),
    access: fields.optional(node, 'access', fields.text),
    fill: readFill(field(node, 'fill') ?? { kind: 'null', at: key }, fields),
    reset: fields.optional(node, 'reset', fields.expression),
    scratch: fields.optional(node, 'scratch', fields.expression),
  };
  const { image, fill, normalized } = buffer;
  const [sizedBy, rival] = ['length', 'shape', 'image'].filter((part) => field(node, part));
  const sizes = sizedBy && field(node, sizedBy);
  if (sizes && rival)
    fields.faults.add(sizes.at, `\`${name}\` has both \`${sizedBy}\` and \`${rival}\``, 'keep one');
  if (word && isFlag && (flag !== 'true' || fill.kind !== 'file'))
    fields.faults.add(
      word.at,
      '`image` is a list of sizes, as in `[640, 480]`',
      '`image: true` takes them from a `file` under `fill`',
    );
  if (normalized && !image) fields.faults.add(normalized.at, '`normalized` applies only to an image');
  if (buffer.first && !view) fields.faults.add(buffer.first.at, '`at` applies only to a `view`');
  if (view && buffer.memory) fields.faults.add(buffer.memory.at, 'a view lies in the memory of its buffer');
  if (view && image?.[2]) fields.faults.add(image[2].at, 'an image over a buffer has one or two sizes');
  if (!sizes && !givesLength(fill)) {
    buffer.length = { text: '', at: key };
    const excused = node.kind !== 'map' || entriesOf(node).some((entry) => entry.value.kind === 'broken');
    if (!excused)
      fields.faults.add(
        key,
        `\`${name}\` has no \`length\``,
        'only a `shape`, an `image`, or a `fill` that is a list or a file, needs none',
      );
  }
  return buffer;
}
