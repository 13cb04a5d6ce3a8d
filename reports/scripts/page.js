// The page's script is the files of this folder, joined into one module. The page reads without it.

export function element(name, properties, ...children) {
  const node = Object.assign(document.createElement(name), properties);
  node.append(...children);
  return node;
}

export function shape(name, attributes, text = '') {
  const node = document.createElementNS('http://www.w3.org/2000/svg', name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.textContent = text;
  return node;
}

const contents = document.querySelector('.contents');

// The list of contents covers the page, so it closes once it has been used or left.
document.addEventListener('click', ({ target }) => {
  if (contents && (target.closest('a') || !contents.contains(target))) contents.open = false;
});
contents?.addEventListener('keydown', ({ key }) => {
  if (key !== 'Escape') return;
  contents.open = false;
  contents.firstElementChild.focus();
});
document.addEventListener('focusin', ({ target }) => {
  if (contents && !contents.contains(target)) contents.open = false;
});
