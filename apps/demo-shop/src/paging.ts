export interface Slice<Item> {
  items: Item[];
  page: number;
  pages: number;
  total: number;
}

/** The page that the address asks for. One past the end is empty. */
export function sliceFor<Item>(url: URL, all: Item[], size: number): Slice<Item> {
  const asked = Number(url.searchParams.get('page'));
  const page = Number.isInteger(asked) && asked > 0 ? asked : 1;
  const pages = Math.max(1, Math.ceil(all.length / size));
  return { items: all.slice((page - 1) * size, page * size), page, pages, total: all.length };
}
