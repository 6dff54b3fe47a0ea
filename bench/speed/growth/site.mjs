// Serves /LAYOUT/rows/N and /LAYOUT/pages/N, apart from the process that is measured.
import { servePages } from '../support/page-server.mjs';
import { bodyOf, itemsOf, PAGE_SIZE, typeOf } from './pages.mjs';

const ADDRESS = /^\/(json|table|cards|labels)\/(rows|pages)\/(\d+)$/;

function bodyAt([, layout, unit, size], parameters) {
  const category = parameters.get('query');
  if (unit === 'rows') return bodyOf(layout, itemsOf(category, Number(size)));
  const page = Number(parameters.get('page') ?? 1);
  const next = page < size ? `?query=${category}&page=${page + 1}` : undefined;
  return bodyOf(layout, itemsOf(category, page <= size ? PAGE_SIZE : 0, (page - 1) * PAGE_SIZE), next);
}

await servePages(({ pathname, searchParams }) => {
  const match = ADDRESS.exec(pathname);
  return match && { type: typeOf(match[1]), body: bodyAt(match, searchParams) };
});
