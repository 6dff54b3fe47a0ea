import { markup, type Html } from './html.js';
import type { Reply, Visit } from './shop.js';

export function page({ shop, visitor }: Visit, title: string, content: Html, status = 200): Reply {
  const document = markup`<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title} · Fern &amp; Flint</title>
  <link rel="icon" href="data:,">
  <link rel="stylesheet" href="/assets/shop.css">
</head>
<body class="${shop.design}">
  <header>
    <a class="brand" href="/">Fern &amp; Flint</a>
    <nav aria-label="Main">
      <a href="/products">Products</a>
      <a href="/orders">Orders</a>
      <a href="/contact">Contact</a>
      ${visitor?.username ? markup`<a href="/account">Account</a>` : markup`<a href="/sign-in">Sign in</a>`}
    </nav>
  </header>
  <main>
    <h1>${title}</h1>
    ${content}
  </main>
  <footer>A made-up garden shop for trying toolDrop.</footer>
</body>
</html>`;
  return text(document.text, 'text/html', status);
}

export function notFound(visit: Visit): Reply {
  return page(visit, 'Not found', markup`<p class="notice">Nothing grows at this address.</p>`, 404);
}

export function json(value: unknown, status = 200): Reply {
  return text(JSON.stringify(value), 'application/json', status);
}

export function text(body: string, type = 'text/plain', status = 200): Reply {
  return { status, headers: { 'content-type': `${type}; charset=utf-8` }, body };
}

export function redirect(location: string): Reply {
  return { status: 303, headers: { location }, body: '' };
}
