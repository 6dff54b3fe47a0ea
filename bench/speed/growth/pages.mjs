// Lists of any length, in several layouts.
export const CATEGORIES = ['ferns', 'palms', 'herbs', 'cacti', 'mosses'];
export const PAGE_SIZE = 25;

const STATES = ['in stock', 'sold out', 'on order'];

export function itemsOf(category, count, first = 0) {
  const offset = CATEGORIES.indexOf(category) + 1;
  return Array.from({ length: offset === 0 ? 0 : count }, (_, index) => {
    const number = offset * 100_000 + first + index;
    return { id: `P-${number}`, name: `Plant ${number.toString(36)}`, state: STATES[number % 3], price: number / 4 };
  });
}

const link = ({ id, name }) => `<a href="/items/${id}">${name}</a>`;
const each = (items, render) => items.map(render).join('\n');

const LAYOUTS = {
  table: (items) =>
    `<table><thead><tr><th>Id</th><th>Name</th><th>State</th><th>Price</th></tr></thead><tbody>${each(
      items,
      (item) => `<tr><td>${item.id}</td><td>${link(item)}</td><td>${item.state}</td><td>$${item.price}</td></tr>`,
    )}</tbody></table>`,
  cards: (items) =>
    `<div class="cards">${each(
      items,
      (item) =>
        `<div class="card"><h3>${link(item)}</h3><div><span>${item.id}</span></div>` +
        `<div><span>${item.state}</span></div><span class="price">$${item.price}</span></div>`,
    )}</div>`,
  labels: (items) =>
    `<ul>${each(
      items,
      (item) =>
        `<li>${link(item)}<p><b>Id:</b> ${item.id}<br><b>State:</b> ${item.state}<br><b>Price:</b> $${item.price}</p></li>`,
    )}</ul>`,
};

export function htmlOf(layout, items, next) {
  const menu = each(CATEGORIES, (category) => `<a href="?query=${category}">${category}</a>`);
  const list = items.length > 0 ? LAYOUTS[layout](items) : '<p class="notice">No plants found.</p>';
  const pager = next ? `<a rel="next" href="${next}">Next</a>` : '';
  return `<!doctype html><html lang="en"><title>Plants</title><body><nav>${menu}</nav><main>${list}${pager}</main></html>`;
}

export function bodyOf(layout, items, next) {
  return layout === 'json' ? JSON.stringify({ items, hasMore: next !== undefined }) : htmlOf(layout, items, next);
}

export const typeOf = (layout) => (layout === 'json' ? 'application/json' : 'text/html; charset=utf-8');
