import { ToolError } from '../errors.js';
import { pathKey } from '../json/path-syntax.js';

/** The way to one value of a document, such as `steps[2].fields.id`. */
export class Location {
  constructor(private readonly path = '') {}

  at(...keys: PropertyKey[]): Location {
    const added = keys.map((key) => (typeof key === 'number' ? `[${key}]` : pathKey(String(key).slice(0, 100))));
    return new Location(this.path + added.join(''));
  }

  toString(): string {
    return this.path.replace(/^\./, '');
  }

  fail(problem: string): never {
    throw new ToolError('invalid_recipe', this.path ? `${this.toString()}: ${problem}` : problem);
  }

  /** Runs a compiler, and puts this location before its complaint. */
  attempt<T>(compile: () => T): T {
    try {
      return compile();
    } catch (error) {
      if (error instanceof ToolError) this.fail(error.message);
      throw error;
    }
  }
}
