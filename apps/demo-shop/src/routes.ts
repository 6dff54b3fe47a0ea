import { markup } from './html.js';
import { accountPage, signIn, signInPage, signOut } from './pages/account.js';
import { contactPage, receiveMessage } from './pages/contact.js';
import { hasCsrfToken } from './pages/csrf.js';
import { classicOrdersApi, ordersPage, redesignedOrdersApi } from './pages/orders.js';
import { productPage, productsPage } from './pages/products.js';
import { welcomePage } from './pages/welcome.js';
import { notFound, page, text } from './replies.js';
import type { Design, Reply, Visit } from './shop.js';
import { STYLE } from './style.js';

type Routes = Record<string, (visit: Visit) => Reply>;

const COMMON_ROUTES: Routes = {
  'GET /': welcomePage,
  'GET /assets/shop.css': () => text(STYLE, 'text/css'),
  'GET /orders': ordersPage,
  'GET /products': productsPage,
  'GET /sign-in': signInPage,
  'POST /sign-in': signIn,
  'POST /sign-out': signOut,
  'GET /account': accountPage,
  'GET /contact': contactPage,
  'POST /contact': receiveMessage,
};

const ROUTES: Record<Design, Routes> = {
  classic: { ...COMMON_ROUTES, 'GET /api/orders': classicOrdersApi },
  redesigned: { ...COMMON_ROUTES, 'GET /api/v2/purchases': redesignedOrdersApi },
};

export function route(method: string, visit: Visit): Reply {
  const key = `${method === 'HEAD' ? 'GET' : method} ${visit.url.pathname}`;
  const sku = /^GET \/products\/([^/]+)$/.exec(key)?.[1];
  if (sku) return productPage(visit, sku);
  const handler = ROUTES[visit.shop.design][key];
  if (!handler) return notFound(visit);
  if (method === 'POST' && !hasCsrfToken(visit)) {
    return page(visit, 'Form expired', markup`<p class="notice">Reload the form and send it again.</p>`, 403);
  }
  return handler(visit);
}
