// What the words in a table's filter mean.

const MULTIPLES = { k: 2 ** 10, m: 2 ** 20, g: 2 ** 30, t: 2 ** 40 };

/** In lower case, and without the commas of thousands. */
function plain(text) {
  return text
    .toLowerCase()
    .replace(/(?<=\d),(?=\d{3})/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

/** The number that `4096`, `4ki` or `4kib` stands for; otherwise NaN. */
function amountOf(word) {
  const [, digits, multiple] = /^(-?[\d.]+)(?:([kmgt])ib?)?$/.exec(word) ?? [];
  return Number(digits) * (MULTIPLES[multiple] ?? 1);
}

/** A cell as the filter sees it. Of a cell that unfolds, that is what shows while it is closed. */
export function searchable(cell) {
  const text = plain((cell.querySelector('summary') ?? cell).textContent);
  return { text, amount: Number(cell.dataset.n ?? amountOf(text)) };
}

/** The whole cell if some row has just that, so that `type=float` leaves out `float4`; or else part of it. */
function columnTest(column, value, rows) {
  const amount = amountOf(value);
  const tests = [
    (cells) => cells[column].text === value || cells[column].amount === amount,
    (cells) => ` ${cells[column].text} `.includes(` ${value} `),
  ];
  if (Number.isNaN(amount)) tests.push((cells) => cells[column].text.includes(value));
  return tests.find((test) => rows.some(test)) ?? tests[0];
}

function wordTest(word) {
  const amount = amountOf(word);
  // `4Ki` is part of `64Ki`, but nobody who types it means that.
  const whole = /ib?$/.test(word) && !Number.isNaN(amount);
  return (cells) => cells.some((cell) => cell.amount === amount || (!whole && cell.text.includes(word)));
}

/** A test that every term of the query must pass. `rows` holds the searchable cells of the whole table. */
export function matcher(query, titles, rows) {
  const names = titles.map(plain);
  const tidy = plain(query.replaceAll('"', ''))
    .replace(/ ?= ?/g, '=')
    .replace(/(?<=\d) (?=[kmgt]ib?\b)/g, '');
  const words = tidy.match(/\S+/g) ?? [];
  const tests = [];
  while (words.length > 0) {
    const word = words.shift();
    let [, name, value] = /^(.+?)=(.*)$/.exec(word) ?? [];
    const column = names.indexOf(name);
    // The words after a value are part of it for as long as some cell goes on that way.
    const goesOn = (cells) => cells[column].text.includes(`${value} ${words[0]}`);
    while (column >= 0 && words.length > 0 && rows.some(goesOn)) value += ` ${words.shift()}`;
    if (column < 0) tests.push(wordTest(word));
    else if (value) tests.push(columnTest(column, value, rows));
  }
  return (cells) => tests.every((test) => test(cells));
}
