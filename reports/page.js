// Sorts, filters and pages the tables, and plots a case's samples. The page reads without it.

/** A browser lays out this many rows at once without a pause. */
const PAGE = 200;

const collator = new Intl.Collator('en', { numeric: true });

function element(name, properties) {
  return Object.assign(document.createElement(name), properties);
}

/** A cell's number where it has one, or else its text. */
function sortKey(cell) {
  const text = cell?.dataset.n ?? cell?.textContent.trim() ?? '';
  const number = Number(text.replace(/[,%×≈ ]/g, ''));
  return text === '' || Number.isNaN(number) ? text : number;
}

/** Empty cells come last in either direction. */
function sorted(rows, column, direction) {
  const order = (a, b) => (typeof a === 'number' && typeof b === 'number' ? a - b : collator.compare(a, b));
  return rows
    .map((row) => ({ row, key: sortKey(row.cells[column]) }))
    .sort((a, b) => (a.key === '') - (b.key === '') || direction * order(a.key, b.key))
    .map(({ row }) => row);
}

/** Every word must match: `name=value` the whole cell of that column, any other word part of any cell. */
function matcher(query, titles) {
  const tests = (query.toLowerCase().match(/\S+/g) ?? []).map((word) => {
    const [name, value] = word.split('=');
    const column = value ? titles.indexOf(name) : -1;
    return column < 0
      ? (texts) => texts.some((text) => text.includes(word))
      : (texts) => texts[column] === value;
  });
  return (texts) => tests.every((test) => test(texts));
}

function enhance(table) {
  const body = table.tBodies[0];
  const headers = [...table.querySelectorAll('th:not(.samples)')];
  const titles = headers.map((header) => header.textContent.toLowerCase());
  let rows = [...body.rows];
  let limit = PAGE;
  const textsOf = (row) => titles.map((_, column) => row.cells[column].textContent.trim().toLowerCase());
  const texts = new Map(rows.map((row) => [row, textsOf(row)]));

  const filter = element('input', {
    type: 'search',
    placeholder: 'Filter: words, or name=value',
    ariaLabel: 'Filter',
  });
  const status = element('span', { className: 'aside', role: 'status' });
  const more = element('button', { type: 'button', textContent: 'Show more' });
  const [above, below] = [
    element('div', { className: 'controls' }),
    element('div', { className: 'controls' }),
  ];
  above.append(filter, status);
  below.append(more);
  table.parentElement.before(above);
  table.parentElement.after(below);

  function show() {
    const matches = matcher(filter.value, titles);
    const found = rows.filter((row) => matches(texts.get(row)));
    body.replaceChildren(...found.slice(0, limit));
    more.hidden = found.length <= limit;
    const count = `${found.length.toLocaleString('en')} of ${rows.length.toLocaleString('en')} rows`;
    status.textContent = more.hidden ? count : `${count}; the first ${limit.toLocaleString('en')} are shown`;
  }

  filter.addEventListener('input', show);
  more.addEventListener('click', () => {
    limit *= 2;
    show();
  });
  headers.forEach((header, column) => {
    header.replaceChildren(element('button', { type: 'button', textContent: header.textContent }));
    header.addEventListener('click', () => {
      const descending = header.ariaSort === 'ascending';
      for (const other of headers) other.ariaSort = null;
      header.ariaSort = descending ? 'descending' : 'ascending';
      rows = sorted(rows, column, descending ? -1 : 1);
      show();
    });
  });
  show();
}

function shape(name, attributes, text = '') {
  const node = document.createElementNS('http://www.w3.org/2000/svg', name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.textContent = text;
  return node;
}

/** Plots text of the form `unit: a b c | d e f` in the order taken, with a rule between rounds. */
function plotSamples(details) {
  const [unit, list] = details.lastChild.textContent.split(': ');
  const words = list.split(' ');
  const values = words.filter((word) => word !== '|').map(Number);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const box = { width: 360, height: 90, left: 64, inset: 8 };
  const x = (index) => box.left + ((index + 0.5) / words.length) * (box.width - box.left);
  const y = (value) =>
    box.height - box.inset - (high > low ? (value - low) / (high - low) : 0.5) * (box.height - 2 * box.inset);
  const svg = shape('svg', { width: box.width, height: box.height, fill: 'currentColor' });
  svg.append(
    ...[low, high].map((value) =>
      shape('text', { x: box.left - 6, y: y(value) + 4, 'text-anchor': 'end' }, `${value} ${unit}`),
    ),
    ...words.map((word, index) =>
      word === '|'
        ? shape('rect', { x: x(index), width: 1, height: box.height, opacity: 0.3 })
        : shape('circle', { cx: x(index), cy: y(Number(word)), r: 2, fill: 'var(--link)' }),
    ),
  );
  details.firstChild.after(svg);
}

const prepared = new WeakSet();

/** Nothing is done for a table or a case until it is opened, so that a large report loads quickly. */
function prepare(details) {
  if (!details.open || prepared.has(details)) return;
  prepared.add(details);
  if (details.matches('.table:has(tr + tr)')) enhance(details.querySelector('table'));
  else if (details.matches('.cases details')) plotSamples(details);
}

// A click comes before the browser lays out what it opens, and so spares it thousands of rows.
document.addEventListener('click', (event) => {
  const details = event.target.closest('.table:not([open]) > summary')?.parentElement;
  if (!details) return;
  event.preventDefault();
  const { top } = details.getBoundingClientRect();
  details.open = true;
  prepare(details);
  // Its section may have moved to a row of its own.
  scrollBy(0, details.getBoundingClientRect().top - top);
});
document.addEventListener('toggle', (event) => prepare(event.target), true);
document.querySelectorAll('.table[open]').forEach(prepare);
