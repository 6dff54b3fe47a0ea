import { CATEGORIES, type Product } from '../data.js';
import { markup, type Html } from '../html.js';
import { sliceFor, type Slice } from '../paging.js';
import { notFound, page } from '../replies.js';
import type { Reply, Visit } from '../shop.js';

const PAGE_SIZE = 8;

const dollars = new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD' });

export function searchProducts(products: Product[], query: string): Product[] {
  const wanted = query.trim().toLowerCase();
  return products.filter((product) => product.name.toLowerCase().includes(wanted));
}

export function productsPage(visit: Visit): Reply {
  const { shop, url } = visit;
  const query = url.searchParams.get('q') ?? '';
  const category = CATEGORIES.find(({ id }) => String(id) === url.searchParams.get('category'));
  const found = searchProducts(shop.products, query).filter((each) => !category || each.category === category.name);
  const slice = sliceFor(url, found, PAGE_SIZE);
  const list = shop.design === 'classic' ? table : cards;
  const content = markup`<form class="toolbar" role="search" action="/products">
      <label for="q">Search</label>
      <input id="q" name="q" type="search" value="${query}">
      ${category && markup`<input type="hidden" name="category" value="${category.id}">`}
      <button type="submit">Find</button>
      <p class="count">${slice.total} ${slice.total === 1 ? 'product' : 'products'}</p>
    </form>
    <nav class="categories" aria-label="Categories">
      ${CATEGORIES.map(({ id, name }) => {
        const current = id === category?.id && markup` aria-current="true"`;
        return markup`<a href="/products?category=${id}"${current}>${name}</a> `;
      })}
    </nav>
    ${slice.items.length > 0 ? [list(slice.items), pager(url, slice)] : markup`<p class="notice">No products match.</p>`}`;
  return page(visit, 'Products', content);
}

export function productPage(visit: Visit, sku: string): Reply {
  const product = visit.shop.products.find((each) => each.sku === sku);
  if (!product) return notFound(visit);
  const facts = Object.entries({
    SKU: product.sku,
    Category: product.category,
    Price: dollars.format(product.price),
    Stock: product.stock,
  });
  const list =
    visit.shop.design === 'classic'
      ? markup`<dl>${facts.map(([name, value]) => markup`<dt>${name}</dt><dd>${value}</dd>`)}</dl>`
      : markup`<ul class="cards">${facts.map(([name, value]) => markup`<li class="card"><span>${name}</span><strong>${value}</strong></li>`)}</ul>`;
  return page(visit, product.name, markup`<p class="description">${product.description}</p>${list}`);
}

function table(products: Product[]): Html {
  const rows = products.map(
    (product) => markup`
        <tr>
          <td>${product.sku}</td>
          <td><a href="/products/${product.sku}">${product.name}</a></td>
          <td>${product.category}</td>
          <td class="amount">${dollars.format(product.price)}</td>
        </tr>`,
  );
  return markup`<table id="products">
      <thead><tr><th>SKU</th><th>Name</th><th>Category</th><th class="amount">Price</th></tr></thead>
      <tbody>${rows}</tbody>
    </table>`;
}

function cards(products: Product[]): Html {
  const items = products.map(
    (product) => markup`
      <article class="card">
        <span class="badge">${product.category}</span>
        <h2><a href="/products/${product.sku}">${product.name}</a></h2>
        <p class="reference">${product.sku}</p>
        <strong>${dollars.format(product.price)}</strong>
      </article>`,
  );
  return markup`<div class="cards">${items}</div>`;
}

function pager(url: URL, { page, pages }: Slice<Product>): Html {
  const link = (rel: string, label: string, target: number): Html => {
    const query = new URLSearchParams(url.searchParams);
    query.set('page', String(target));
    return markup`<a rel="${rel}" href="/products?${query.toString()}">${label}</a>`;
  };
  return markup`<nav class="pager" aria-label="Pages">
      ${page > 1 && link('prev', 'Previous', page - 1)}
      <span>Page ${page} of ${pages}</span>
      ${page < pages && link('next', 'Next', page + 1)}
    </nav>`;
}
