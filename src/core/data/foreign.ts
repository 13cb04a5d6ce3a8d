// Common formats that cannot be read. As raw components, their headers and packed bytes would pass for numbers.

import { extname } from 'node:path';
import type { Refuse } from './decoded.js';

/** A signature is a file's first bytes in hexadecimal. Each is long enough that raw numbers hardly ever match. */
const KINDS = [
  {
    why: 'is compressed, or an archive: unpack it',
    endings: ['gz tgz bz2 xz zst zstd lz lz4 lzma br zip 7z rar tar npz'],
    signatures: {
      gzip: /^1f8b080[08]/,
      bzip2: /^425a683.314159/,
      xz: /^fd377a585a/,
      zstd: /^28b52ffd/,
      zip: /^504b0304/,
    },
  },
  {
    why: 'is a picture in a format that cannot be read: save it as .png or .npy',
    endings: [
      'jpg jpeg jfif jp2 jxl gif bmp tif tiff webp avif heic heif tga pcx ico psd qoi svg',
      'pbm pgm ppm pnm pam pfm exr hdr dds ktx ktx2 dng dcm fits nii nrrd',
    ],
    signatures: {
      jpeg: /^ffd8ff.{6}(4a464946|45786966)/,
      gif: /^474946383[79]61/,
      tiff: /^(49492a00|4d4d002a)/,
      binaryNetpbm: /^503[456](0a2320|(0a|20)(3\d)+20(3\d)+(0a|20))/,
    },
  },
  {
    why: 'is in a format that cannot be read: save it as .npy or .csv',
    endings: [
      'json jsonl xls xlsx xlsm ods h5 hdf5 nc parquet feather arrow',
      'pkl pickle pt pth safetensors rds rdata wav flac mp3 ogg mp4 avi',
    ],
    signatures: { hdf5: /^894844460d0a/, matlab: /^4d41544c414220..2e..204d4154/ },
  },
];

/** Refuses a file whose ending or first bytes show such a format. */
export function refuseForeign(path: string, head: Buffer, refuse: Refuse): void {
  const [ending, start] = [extname(path).slice(1).toLowerCase(), head.toString('hex', 0, 32)];
  for (const { why, endings, signatures } of KINDS)
    if (
      endings.join(' ').split(' ').includes(ending) ||
      Object.values(signatures).some((each) => each.test(start))
    )
      refuse(`${why}, or take its bytes with \`format: raw\``);
}
