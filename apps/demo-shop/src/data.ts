export const ORDER_STATUSES = ['open', 'shipped', 'delivered', 'cancelled', 'refunded'] as const;
export type OrderStatus = (typeof ORDER_STATUSES)[number];

export interface Order {
  id: string;
  customer: string;
  /** An ISO date. */
  placed: string;
  status: OrderStatus;
  /** In dollars. */
  total: number;
}

export interface Product {
  sku: string;
  name: string;
  category: string;
  /** In dollars. */
  price: number;
  stock: number;
  description: string;
}

export interface Message {
  subject: string;
  text: string;
}

export const DEMO_ACCOUNT = { username: 'keeper', password: 'evergreen' };

export const CATEGORIES = [
  { id: 12, name: 'Ferns' },
  { id: 17, name: 'Herbs' },
  { id: 23, name: 'Pots' },
  { id: 31, name: 'Tools' },
];

const CUSTOMERS = [
  'Harbour Books',
  'Café Léon',
  'Northside Library',
  'Salt & Rye Bakery',
  'Hotel Miramar',
  "O'Hara Dental",
  'Kestrel Studio',
  'Blue Door Hostel',
  'Müller Optik',
  'Old Mill School',
  'Tidewater Yoga',
];

// No order is refunded, so that one choice gives an empty list.
const STATUS_CYCLE: OrderStatus[] = [
  'open',
  'shipped',
  'delivered',
  'open',
  'delivered',
  'shipped',
  'open',
  'cancelled',
];

const ORDER_COUNT = 64;

/** Newest first, and the same at every start. */
export function createOrders(): Order[] {
  return Array.from({ length: ORDER_COUNT }, (_, index) => ({
    id: `FF-${5200 - index * 3}`,
    customer: CUSTOMERS[(index * 7) % CUSTOMERS.length]!,
    placed: new Date(Date.UTC(2026, 4, 28 - index)).toISOString().slice(0, 10),
    status: STATUS_CYCLE[index % STATUS_CYCLE.length]!,
    total: (1850 + (((index + 3) ** 2 * 14_735) % 210_000)) / 100,
  }));
}

const RANGES = [
  {
    prefix: 'FRN',
    category: 'Ferns',
    care: 'Likes shade and damp air.',
    names: [
      'Boston fern',
      'Maidenhair fern',
      "Bird's nest fern",
      'Staghorn fern',
      'Button fern',
      'Blue star fern',
      'Autumn fern',
      'Ostrich fern',
      'Holly fern',
      'Lady fern',
      'Tree fern',
    ],
  },
  {
    prefix: 'HRB',
    category: 'Herbs',
    care: 'Wants a sunny sill.',
    names: [
      'Sweet basil',
      'Thai basil',
      'Lemon thyme',
      'Rosemary',
      'Garden mint',
      'Chives',
      'Purple sage',
      'Fernleaf dill',
      'Pot marjoram',
    ],
  },
  {
    prefix: 'POT',
    category: 'Pots',
    care: 'Has a drainage hole.',
    names: [
      'Terracotta pot',
      'Glazed pot, blue',
      'Glazed pot, cream',
      'Hanging pot',
      'Window box',
      'Zinc trough',
      'Pot & saucer set',
      'Stone urn',
    ],
  },
  {
    prefix: 'TLS',
    category: 'Tools',
    care: 'Made to be mended.',
    names: [
      'Hand trowel',
      'Pruning shears',
      'Copper watering can',
      'Brass mister',
      'Potting sieve',
      'Jute twine',
      'Cedar greenhouse',
    ],
  },
];

export function createProducts(): Product[] {
  const products = RANGES.flatMap(({ prefix, category, care, names }) =>
    names.map((name, index) => ({ sku: `${prefix}-${101 + index}`, name, category, care })),
  );
  return products.map(({ care, ...product }, index) => ({
    ...product,
    price: product.name.includes('greenhouse') ? 1249 : (450 + ((index * 1175 + 800) % 4200)) / 100,
    stock: (index * 17 + 9) % 43,
    description: `${product.name} from our own yard. ${care}`,
  }));
}
