// Buffers pass between the worker and the replay as files, a piece at a time.

import { closeSync, openSync, readSync, writeFileSync } from 'node:fs';

/** As much as a queue stages at once. */
const PIECE = 2 ** 21;

/** Fills or takes the piece that begins at `start`. */
export type Mover = (start: number, piece: Uint8Array) => void;

function eachPiece(bytes: number, move: Mover): void {
  const piece = new Uint8Array(PIECE);
  for (let start = 0; start < bytes; start += PIECE)
    move(start, piece.subarray(0, Math.min(PIECE, bytes - start)));
}

function withFile(path: string, flags: string, work: (file: number) => void): void {
  const file = openSync(path, flags);
  try {
    work(file);
  } finally {
    closeSync(file);
  }
}

export function save(path: string, bytes: number, fill: Mover): void {
  withFile(path, 'w', (file) =>
    eachPiece(bytes, (start, piece) => {
      fill(start, piece);
      writeFileSync(file, piece);
    }),
  );
}

export function load(path: string, bytes: number, take: Mover): void {
  withFile(path, 'r', (file) =>
    eachPiece(bytes, (start, piece) => {
      readSync(file, piece, 0, piece.length, start);
      take(start, piece);
    }),
  );
}

export function holdsSame(path: string, bytes: number, fill: Mover): boolean {
  const other = new Uint8Array(PIECE);
  let same = true;
  load(path, bytes, (start, piece) => {
    const own = other.subarray(0, piece.length);
    if (same) fill(start, own);
    same &&= Buffer.compare(own, piece) === 0;
  });
  return same;
}
