// A part of a buffer or an image, in bytes.

export interface Area {
  /** Of its first byte. */
  offset: number;
  /** The bytes of a row, the rows of a slice, and the slices. */
  size: [bytes: number, rows: number, slices: number];
  /** From the start of one row, or one slice, to that of the next. */
  rowPitch: number;
  slicePitch: number;
}

export function stretch(offset: number, bytes: number): Area {
  return { offset, size: [bytes, 1, 1], rowPitch: bytes, slicePitch: bytes };
}

export function bytesIn({ size: [bytes, rows, slices] }: Area): number {
  return bytes * rows * slices;
}

export function rowsIn({ size: [, rows, slices] }: Area): number {
  return rows * slices;
}

/** The offset of a row. Rows are counted on through the slices. */
export function rowAt({ offset, size: [, rows], rowPitch, slicePitch }: Area, row: number): number {
  return offset + (row % rows) * rowPitch + Math.floor(row / rows) * slicePitch;
}

/** The offset just past its last byte. */
export function endOf(area: Area): number {
  return rowAt(area, rowsIn(area) - 1) + area.size[0];
}

export function hasGaps(area: Area): boolean {
  return endOf(area) - area.offset > bytesIn(area);
}

export function overlap(a: Area, b: Area): boolean {
  if (a.offset >= endOf(b) || b.offset >= endOf(a)) return false;
  for (let [first, second] = [0, 0]; first < rowsIn(a) && second < rowsIn(b); ) {
    if (rowAt(a, first) + a.size[0] <= rowAt(b, second)) first++;
    else if (rowAt(b, second) + b.size[0] <= rowAt(a, first)) second++;
    else return true;
  }
  return false;
}
