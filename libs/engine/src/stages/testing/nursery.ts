/** The stock of an imaginary plant nursery, and markup to show it in. */
export interface Plant {
  id: number;
  name: string;
  bed: string;
  price: number;
}

const KINDS = ['Fern', 'Rose', 'Sage', 'Thyme', 'Aster', 'Érable', 'Moss'];
const LOOKS = ['Dwarf', 'Giant', 'Silver', 'Creeping', 'Painted', 'Wild', 'Golden', 'Weeping'];
const SIZES = { Shade: 3, Border: 12, 'Herbs & Roots': 8, Pond: 10, Rockery: 6, Alpine: 11, Orchard: 0 };

export const BEDS = Object.keys(SIZES);

export const plants: Plant[] = Object.entries(SIZES)
  .flatMap(([bed, size]) => Array<string>(size).fill(bed))
  .map((bed, at) => ({ id: 501 + at, name: `${LOOKS[at % 8]} ${KINDS[at % 7]}`, bed, price: (350 + at * 4125) / 100 }));

export const inBed = (bed?: string) => plants.filter((plant) => plant.bed === bed);
export const named = (word = '') => plants.filter(({ name }) => name.toLowerCase().includes(word.toLowerCase()));
export const pageOf = <T>(rows: T[], page: unknown, size = 5) =>
  rows.slice((Number(page || 1) - 1) * size, Number(page || 1) * size);
export const priced = (rows: Plant[]) => rows.map(({ name, price }) => ({ name, price }));

export const escape = (text: unknown) => String(text).replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
export const each = <T>(rows: T[], draw: (row: T, at: number) => string) => rows.map(draw).join('\n');
export const page = (body: string) => `<!doctype html><meta charset="utf-8"><title>Nursery</title><main>${body}</main>`;

export const bedForm = (beds = BEDS) =>
  `<form><select id="bed" name="bed">${each(beds, (bed) => `<option>${escape(bed)}</option>`)}</select><button>Show</button></form>`;
export const searchForm = '<form><input id="q" name="q"><button>Search</button></form>';

export const table = (rows: Plant[], money = (price: number) => `$${price.toFixed(2)}`) =>
  `<table class="stock"><thead><tr><th>Plant</th><th>Price</th></tr></thead><tbody>
  ${each(rows, ({ name, price }) => `<tr><td>${name}</td><td>${money(price)}</td></tr>`)}</tbody></table>`;

export const nextLink = (query: Record<string, string>, hasMore: boolean) =>
  hasMore
    ? `<a href="?${escape(new URLSearchParams({ ...query, page: String(Number(query.page || 1) + 1) }))}">Next</a>`
    : '';

/**
 * A page that draws its rows by script. `load` is the source of an async function from the bed and a position to
 * `{ rows, next }`; `more` says how the user gets the next rows.
 */
export const app = (load: string, more: 'button' | 'append' | 'scroll' = 'button', head = '') =>
  page(`${head}${bedForm()}<ul id="rows"></ul><button id="more" hidden>${more === 'append' ? 'Load more' : 'Next'}</button>
  <style>li { height: ${more === 'scroll' ? 300 : 20}px }</style>
  <script>
    const load = ${load};
    const bed = new URLSearchParams(location.search).get('bed');
    let position;
    async function show(at) {
      position = null;
      const { rows, next } = await load(bed, at);
      if (${more === 'button'}) document.getElementById('rows').replaceChildren();
      for (const { name, price } of rows) {
        document.getElementById('rows').insertAdjacentHTML('beforeend', '<li><b>' + name + '</b> <i>$' + price.toFixed(2) + '</i></li>');
      }
      position = next;
      document.getElementById('more').hidden = !next || ${more === 'scroll'};
    }
    document.getElementById('more').onclick = () => show(position);
    if (${more === 'scroll'}) onscroll = () => position && innerHeight + scrollY > document.body.offsetHeight - 50 && show(position);
    if (bed) show();
  </script>`);
