// `tooldrop/client`. It runs in Node and in browsers.
export { findColumn, inputsOfTable, type InputTable, InputTableError, readInputTable } from './batches/input-table.js';
export { RESULT_FORMATS, type ResultFormat, resultsFile, resultsTable } from './batches/results-file.js';
export { allItems, Client } from './client.js';
export { ApiError, type ClientOptions, type Fetch, type RequestOptions } from './connection.js';
export { hasRole, loginsOpenTo } from './reach.js';
export { isFileProperty, isKeptFile } from './routes/files.js';
export type { DeliveryRoutes, WebhookRoutes } from './routes/watches.js';
export { withNearest } from './rows/nearest.js';
export { isAmountField, nameFrom } from './rows/picked-fields.js';
export { parseExample } from './example.js';
export { SampleError } from './rows/sample-error.js';
export { parseSample, sampleOfTable } from './rows/sample.js';
export { outputFields } from './rows/sheet.js';
export { toCsv } from './rows/to-csv.js';
export { toXlsx } from './rows/to-xlsx.js';
export type * from './types/index.js';
export { countOfRows, tellingFields, tellingRows } from './rows/telling-rows.js';
