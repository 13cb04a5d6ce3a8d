// Sorts, filters and pages the tables.

import { matcher, searchable } from './filter.js';
import { element } from './page.js';
import { plotSamples } from './samples.js';

/** A browser lays out this many rows at once without a pause. */
const PAGE = 200;

const collator = new Intl.Collator('en', { numeric: true });

/** A cell's number where it has one, or else its text. */
function sortKey({ text, amount }) {
  const number = Number.isNaN(amount) ? Number(text.replace(/[%×≈ ]/g, '')) : amount;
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

/** On a phone each cell stands under its column's title, which the style sheet takes from here. */
function label(row, titles) {
  titles.forEach((title, column) => {
    if (row.cells[column]) row.cells[column].dataset.title ??= title;
  });
}

function enhance(table) {
  const body = table.tBodies[0];
  const allTitles = Array.from(table.querySelectorAll('th'), (header) => header.textContent);
  table.classList.add('labelled');
  if (body.rows.length < 2) return label(body.rows[0], allTitles);
  const headers = [...table.querySelectorAll('th:not(.samples)')];
  const titles = allTitles.slice(0, headers.length);
  let rows = Array.from(body.rows, (node) => ({
    node,
    cells: titles.map((_, column) => searchable(node.cells[column])),
  }));
  let limit = PAGE;

  const filter = element('input', {
    type: 'search',
    placeholder: 'Filter: words, or name=value',
    ariaLabel: 'Filter',
  });
  const [count, paging] = [element('span'), element('span', { className: 'paging' })];
  const status = element('span', { className: 'aside', role: 'status' }, count, paging);
  const more = element('button', { type: 'button' }, 'Show more');
  table.parentElement.before(element('div', { className: 'controls' }, filter, status));
  table.parentElement.after(element('div', { className: 'controls' }, more));

  // Rows past the limit stay in the table, where the style sheet hides them on screen and not on paper.
  function show() {
    const matches = matcher(
      filter.value,
      titles,
      rows.map(({ cells }) => cells),
    );
    let found = 0;
    for (const { node, cells } of rows) {
      node.hidden = !matches(cells);
      if (node.hidden) continue;
      if (!node.toggleAttribute('data-later', ++found > limit)) label(node, allTitles);
    }
    more.hidden = found <= limit;
    const query = filter.value.trim();
    const total = `${rows.length.toLocaleString('en')} rows`;
    count.textContent = query ? `${found.toLocaleString('en')} of ${total} match “${query}”` : total;
    paging.textContent = more.hidden ? '' : `; the first ${limit.toLocaleString('en')} are shown`;
  }

  filter.addEventListener('input', show);
  more.addEventListener('click', () => {
    limit *= 2;
    show();
  });
  headers.forEach((header, column) => {
    header.dataset.title = header.textContent;
    header.replaceChildren(element('button', { type: 'button' }, header.textContent));
    header.addEventListener('click', () => {
      const descending = header.ariaSort === 'ascending';
      for (const other of headers) other.ariaSort = null;
      header.ariaSort = descending ? 'descending' : 'ascending';
      rows = sorted(rows, column, descending ? -1 : 1);
      body.replaceChildren();
      for (const { node } of rows) body.append(node);
      show();
    });
  });
  show();
}

const prepared = new WeakSet();

/** Nothing is done for a table or a case until it is opened, so that a large report loads quickly. */
function prepare(details) {
  if (!details.open || prepared.has(details)) return;
  prepared.add(details);
  if (details.matches('.table:has(td)')) enhance(details.querySelector('table'));
  else if (details.matches('.cases details:not(.why)')) plotSamples(details);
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
