import { ServiceError } from '../errors.js';

/** While a file is planned, this becomes its `problem`. */
export function refuse(detail: string): never {
  throw new ServiceError('invalid_input', detail.replace(/\.?$/, '.'));
}
