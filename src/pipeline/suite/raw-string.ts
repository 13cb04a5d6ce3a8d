// Libraries keep their kernels in C++ raw strings, so that a program can include the file.

const COMMENT_OR_RAW_STRING = /\/\/.*|\/\*[\s\S]*?\*\/|\b(?:u8)?R"([^\s()\\]{0,16})\(([\s\S]*?)\)\1"/g;

/** The contents of a file's raw strings, each on its own lines. A file of plain OpenCL C is given as it is. */
export function unwrapped(text: string): string {
  if (!text.includes('R"')) return text;
  const lineBreaks = (part: string): string => part.replace(/[^\n]/g, '');
  let [inside, outside, end] = ['', '', 0];
  let wraps = false;
  for (const { 0: all, 2: contents, index } of text.matchAll(COMMENT_OR_RAW_STRING)) {
    const between = text.slice(end, index);
    outside += `${between} `;
    inside += lineBreaks(between) + (contents ?? lineBreaks(all));
    wraps ||= contents !== undefined && (contents.includes('\n') || /kernel\b/.test(contents));
    end = index + all.length;
  }
  outside += text.slice(end);
  return wraps && !/kernel\s+(void|__attribute__)\b/.test(outside) ? inside : text;
}
