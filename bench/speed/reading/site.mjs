import { servePages } from '../support/page-server.mjs';
import { pageOf } from './pages.mjs';

await servePages(({ pathname, searchParams }, { length }) => {
  const layout = /^\/(table|cards)$/.exec(pathname)?.[1];
  return layout && { type: 'text/html; charset=utf-8', body: pageOf(layout, searchParams.get('category'), length) };
});
