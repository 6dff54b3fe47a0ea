import { type JsonObject, type Recipe, type ToolDefinition, ToolError } from '#recipes';
import type { Access } from '../net/types.js';
import { listPartOf } from '../probe/list-part.js';
import type { Engine } from '../runtime/engine.js';
import { compileInputCheck } from '../runtime/schemas.js';
import { takePicture } from './take.js';
import type { Picture } from './types.js';

/** The page that could not be read is the one worth seeing. */
const FAULTS_OF_READING = new Set(['ambiguous', 'recipe_failed', 'not_found']);

/** The recipe that leads a browser to a tool's rows, without opening each. */
export function wayToRows(tool: ToolDefinition): Recipe | undefined {
  const { recipe, fallback } = listPartOf(tool)?.tool ?? tool;
  return recipe.strategy === 'browser_script' ? recipe : fallback;
}

/** Pictures the page on which a read tool finds a row of its result, counted from 1. */
export function pictureOfCall(
  tool: ToolDefinition,
  recipe: Recipe,
  { input, position }: { input: JsonObject; position: number },
  engine: Engine,
  access: Access,
): Promise<Picture> {
  compileInputCheck(tool.inputSchema)(input);
  return engine.withTab(access, async (tab) => {
    // Where the run stops, it leaves the tab.
    const options = { ...access, tab, input, limit: position, maxPages: position };
    const read = await engine.run(recipe, options).catch((error: unknown) => {
      const isOnSite = tab.page.url().startsWith('http');
      if (!(isOnSite && error instanceof ToolError && FAULTS_OF_READING.has(error.code))) throw error;
    });
    return takePicture(tab, read?.rows.at(-1));
  });
}
