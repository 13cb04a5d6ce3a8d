// Draws the picture of the `blur` suite: a chequered colour chart, with rings in its middle.
// Most pixels are near an edge, so that a blur changes them.

import { writeFileSync } from 'node:fs';
import { PNG } from 'pngjs';

const [width, height] = [1920, 1080];
const picture = new PNG({ width, height });
for (let y = 0; y < height; y++) {
  for (let x = 0; x < width; x++) {
    const distance = Math.hypot(x - width / 2, y - height / 2);
    const light = distance < 300 ? Math.floor(distance ** 2 / 2500) % 2 : ((x >> 2) + (y >> 2)) % 2;
    const colour = [16 * Math.floor(x / 120), 28 * Math.floor(y / 120), 240 - 16 * Math.floor(x / 120)];
    picture.data.set([...colour.map((shade) => (light ? shade : shade >> 2)), 255], 4 * (y * width + x));
  }
}
writeFileSync(
  new URL('../kernels/examples/test-card.png', import.meta.url),
  PNG.sync.write(picture, { colorType: 2, deflateStrategy: 0, filterType: 2 }),
);
