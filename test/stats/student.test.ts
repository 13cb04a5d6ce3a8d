import { expect, test } from 'vitest';
import { studentCdf, studentQuantile } from '../../src/core/stats/student.js';

test.each([
  [0.975, 1, 12.706205],
  [0.975, 2, 4.302653],
  [0.975, 2.5, 3.574655],
  [0.975, 4, 2.776445],
  [0.975, 30, 2.042272],
  [0.975, 1000, 1.962339],
  [0.995, 9, 3.249836],
  [0.9995, 8, 5.041305],
])('the %f quantile at %f degrees of freedom is %f', (probability, degrees, t) => {
  expect(studentQuantile(probability, degrees)).toBeCloseTo(t, 5);
  expect(studentCdf(-t, degrees)).toBeCloseTo(1 - probability, 6);
});

test('the far tail, which a comparison of many cases needs, follows the closed form for two degrees', () => {
  const p = 1 - 2.5e-7;
  const t = (2 * p - 1) / Math.sqrt(2 * p * (1 - p));
  expect(studentQuantile(p, 2) / t).toBeCloseTo(1, 8);
  expect(studentCdf(-t, 2) / (1 - p)).toBeCloseTo(1, 8);
});
