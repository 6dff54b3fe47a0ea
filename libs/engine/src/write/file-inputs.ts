import { fileInputsOf, isObject, type JsonObject, type ToolDefinition, ToolError } from '#recipes';
import { tooLarge } from '../net/limits.js';
import type { Upload } from '../net/bodies/uploads.js';

/** Playwright hands a page no more, and holds it in memory. */
const MAX_BYTES_THROUGH_PAGE = 45_000_000;

/** What a call knows of a file. Its bytes are elsewhere. */
export interface FileFacts extends Omit<Upload, 'read'> {
  sha256: string;
}

export type OpenFile = (input: string) => Promise<Upload['read']>;

/** The inputs of a write that are files. To the rest of the write, each is a text: its name. */
export class FileInputs {
  /** The tool's, with texts for the files. */
  readonly schema: JsonObject;
  private readonly names: string[];

  constructor(private readonly tool: ToolDefinition) {
    const { inputSchema } = tool;
    this.names = fileInputsOf(tool);
    const texts = Object.fromEntries(this.names.map((name) => [name, { type: 'string' }]));
    const properties = { ...(inputSchema.properties as JsonObject), ...texts };
    this.schema = this.names.length > 0 ? { ...inputSchema, properties } : inputSchema;
  }

  factsIn(given: unknown): FileFacts[] {
    const files = this.names.flatMap((input) =>
      isObject(given) && isObject(given[input]) ? ({ ...given[input], input } as unknown as FileFacts) : [],
    );
    if (this.tool.recipe.strategy !== 'browser_script') return files;
    if (files.reduce((sum, { size }) => sum + size, 0) > MAX_BYTES_THROUGH_PAGE)
      throw tooLarge("A file that the site's page must handle", MAX_BYTES_THROUGH_PAGE);
    if (new Set(files.map(({ name }) => name)).size === files.length) return files;
    throw new ToolError('invalid_input', 'The files of one call need different names');
  }

  byName(given: unknown): unknown {
    const names = this.factsIn(given).map(({ input, name }) => [input, name]);
    return names.length > 0 ? { ...(given as JsonObject), ...Object.fromEntries(names) } : given;
  }

  /** Without `open`, nothing will be sent, and an empty file serves. */
  uploadsIn(given: unknown, open?: OpenFile): Promise<Upload[]> {
    const empty = { size: 0, read: () => [] };
    return Promise.all(
      this.factsIn(given).map(async (file) => ({ ...file, ...(open ? { read: await open(file.input) } : empty) })),
    );
  }
}
