// `tooldrop/client`. It runs in Node and in browsers.
export { allItems, Client } from './client.js';
export { ApiError, type ClientOptions, type Fetch, type RequestOptions } from './connection.js';
export { loginsOpenTo } from './reach.js';
export { withNearest } from './rows/nearest.js';
export { isAmountField, nameFrom } from './rows/picked-fields.js';
export { SampleError } from './rows/sample-error.js';
export { parseSample, sampleOfTable } from './rows/sample.js';
export { outputFields } from './rows/sheet.js';
export { toCsv } from './rows/to-csv.js';
export { toXlsx } from './rows/to-xlsx.js';
export type * from './types/access.js';
export type * from './types/catalog.js';
export type * from './types/common.js';
export type * from './types/jobs.js';
export type * from './types/pictures.js';
export type * from './types/tools.js';
export type * from './types/watches.js';
export { countOfRows, tellingFields, tellingRows } from './rows/telling-rows.js';
