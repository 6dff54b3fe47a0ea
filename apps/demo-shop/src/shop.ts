import type { Message, Order, Product } from './data.js';

/** The redesign moves the orders API, renames its keys, and turns the tables into cards. */
export type Design = 'classic' | 'redesigned';

export interface LoggedRequest {
  method: string;
  /** With the query. */
  url: string;
  path: string;
}

/** Whoever started the shop may change any of this while it runs. */
export interface ShopState {
  design: Design;
  /** Every request is answered with 503. */
  isDown: boolean;
  latencyMs: number;
  /** What has arrived, oldest first. */
  requests: LoggedRequest[];
  orders: Order[];
  products: Product[];
  messages: Message[];
}

export interface DemoShop extends ShopState {
  readonly origin: string;
  close(): Promise<void>;
}

export interface Visitor {
  id: string;
  csrfToken: string;
  username?: string;
}

/** One request, as a page sees it. */
export interface Visit {
  shop: ShopState;
  url: URL;
  form: URLSearchParams;
  visitor?: Visitor;
  /** Starts a new session, and sets its cookie. */
  startSession(username?: string): Visitor;
}

export interface Reply {
  status: number;
  headers: Record<string, string>;
  body: string;
}
