// The demo shop, apart from the process that holds the clock. A message changes its state, and gets its request count.
import { startDemoShop } from '#demo-shop';

const shop = await startDemoShop();
const { orders, products } = shop;
let requests = 0;
shop.requests = { length: 0, push: () => requests++ };

const copies = (count, all, change) =>
  Array.from({ length: count }, (_, index) => ({ ...all[index % all.length], ...change(index) }));

process.on('message', ({ latencyMs, openOrders, ferns }) => {
  if (latencyMs !== undefined) shop.latencyMs = latencyMs;
  if (openOrders) {
    const open = copies(openOrders, orders, (index) => ({ id: `FF-${9000 - index}`, status: 'open' }));
    shop.orders = [...open, ...orders.filter(({ status }) => status !== 'open')];
  }
  if (ferns) {
    const isFern = ({ name }) => /fern/i.test(name);
    const more = copies(ferns, products.filter(isFern), (index) => ({ sku: `FRN-${101 + index}` }));
    shop.products = [...more, ...products.filter((product) => !isFern(product))];
  }
  process.send({ requests });
});
process.on('disconnect', () => process.exit());
process.send({ origin: shop.origin });
