export { listOrdersBuild, orderRows, productRows, searchProductsBuild, type DemoBuild } from './builds.js';
export { CATEGORIES, DEMO_ACCOUNT, ORDER_STATUSES, type Message, type Order, type Product } from './data.js';
export { startDemoShop } from './server.js';
export type { DemoShop, Design, LoggedRequest } from './shop.js';
