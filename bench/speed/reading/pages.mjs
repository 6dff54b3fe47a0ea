// A shop's list as sites serve it: indented, with a head, scripts, menus, icons, entities and many attributes.
const CATEGORIES = ['ferns', 'palms', 'herbs', 'cacti', 'mosses'];
const KINDS = ['Maidenhair', "Bird's nest", 'Staghorn', 'Crème & gold', 'Silver lace', 'Kangaroo paw', 'Blue star'];
const GROWERS = ['Hale & Daughters', 'Jardin Émeraude', 'Northfield Nursery', 'Müller Stauden', 'Green Acre Co.'];
const STATES = ['In stock', 'Sold out', 'On order'];
const ENTITIES = { '&': '&amp;', "'": '&#39;', è: '&egrave;', ü: '&uuml;' };

const escaped = (text) => text.replace(/[&'èü]/g, (character) => ENTITIES[character]);
const times = (count, render) => Array.from({ length: count }, (_, index) => render(index)).join('');
const icon = (name) => `<svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><use href="#icon-${name}"/></svg>`;

export function itemOf(category, index) {
  const number = (CATEGORIES.indexOf(category) + 1) * 10_000 + index;
  return {
    code: `PL-${number}`,
    name: `${KINDS[number % 7]} ${number.toString(36).toUpperCase()}`,
    grower: GROWERS[number % 5],
    state: STATES[number % 3],
    price: (300 + ((number * 37) % 9000)) / 100,
  };
}

const row = ({ code, name, grower, state, price }, index) => `
          <tr class="${index % 2 ? 'even' : 'odd'}">
            <td class="code">${code}</td>
            <td><a href="/plants/${index}?from=list&amp;view=full" class="link">${escaped(name)}</a></td>
            <td>${escaped(grower)}</td>
            <td><span class="badge rounded">${state}</span></td>
            <td class="text-right">$${price.toFixed(2)}</td>
          </tr>`;

const card = ({ code, name, grower, state, price }, index) => `
        <article class="card col-6 col-md-4" data-position="${index}">
          <img src="/images/${index}.webp" alt="" width="240" height="180" loading="lazy">
          <div class="card-body">
            <h3 class="card-title"><a href="/plants/${index}?from=list&amp;view=full">${escaped(name)}</a></h3>
            <p class="text-muted"><span class="code">${code}</span> &middot; <span class="grower">${escaped(grower)}</span></p>
            <span class="badge rounded">${state}</span>
            <strong class="price">$${price.toFixed(2)}</strong>
            <button type="button" class="btn btn-sm" aria-label="Remember">${icon('heart')}</button>
          </div>
        </article>`;

const LAYOUTS = {
  table: {
    entry: row,
    around: (rows) => `
      <table id="plants" class="table table-striped">
        <thead><tr>${['Code', 'Name', 'Grower', 'State', 'Price'].map((name) => `<th scope="col">${name}</th>`).join('')}</tr></thead>
        <tbody>${rows}
        </tbody>
      </table>`,
  },
  cards: { entry: card, around: (cards) => `<div class="row cards">${cards}</div>` },
};

const link = (address, text) => `
        <li class="nav-item"><a class="nav-link" href="${address}">${text}</a></li>`;

const pageAround = (list) => `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta name="description" content="Plants for house &amp; garden, sent within two days.">
    <title>Plants &ndash; Potting Shed</title>
    <link rel="icon" href="data:,">
    <style>${times(24, (at) => `\n      .col-${at} > .card { flex: 0 0 ${at * 4}%; margin: 0 auto; }`)}
    </style>
    <script>${times(16, (at) => `\n      window.slot${at} = (list) => (list.length < ${at} ? '<p class="few">' : '');`)}
    </script>
  </head>
  <body class="catalogue">
    <!-- The menu -->
    <header class="navbar">
      <a class="brand" href="/">${icon('leaf')} Potting&nbsp;Shed</a>
      <ul class="nav">${CATEGORIES.map((category) => link(`?category=${category}`, category)).join('')}
      </ul>
    </header>
    <main class="container">
      <h1>Plants</h1>${list}
    </main>
    <footer>
      <ul class="nav">${times(24, (at) => link(`/help/topic-${at}`, `Help &amp; advice, part ${at + 1}`))}
      </ul>
      <p>&copy; Potting Shed. Prices include tax.<br>We send plants from March to October.</p>
    </footer>
  </body>
</html>
`;

/** With as many entries as make it this long. */
export function pageOf(layout, category, length) {
  if (!CATEGORIES.includes(category)) return pageAround('<p class="notice">No plants found.</p>');
  const { entry, around } = LAYOUTS[layout];
  const room = length - pageAround(around('')).length;
  let entries = '';
  for (let index = 0; entries.length < room; index++) entries += entry(itemOf(category, index), index);
  return pageAround(around(entries));
}
