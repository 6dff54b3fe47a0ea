import { messageOf } from '../errors.js';
import { textOfFile } from '../file-text.js';
import { recipeSchema } from '../schema/recipe.js';
import { toolFileSchema, toolSchema } from '../schema/tool.js';
import { webAddress } from '../templates/url.js';
import type { Recipe, ToolDefinition, ToolFile } from '../types.js';
import { isObject, show } from '../values.js';
import { checkRecipe } from './check-steps.js';
import { Location } from './location.js';
import { isChainFile, MAX_DOCUMENT_SIZE, parseShape } from './shape.js';

const MAX_TOOL_NAME_LENGTH = 64;
/** Leaves room for indentation, and for two bytes a character. */
const MAX_FILE_SIZE = 4 * MAX_DOCUMENT_SIZE;
const root: Location = new Location();

export function parseRecipe(value: unknown): Recipe {
  const recipe = parseShape(recipeSchema, value, 'a recipe');
  checkRecipe(recipe, root);
  return recipe;
}

export function parseToolDefinition(value: unknown): ToolDefinition {
  const tool = parseShape(toolSchema, value, 'a tool');
  checkTool(tool, root);
  return tool;
}

/** Takes the file's bytes (UTF-8 or UTF-16), its text, or its parsed value. */
export function parseToolFile(source: unknown): ToolFile {
  const value = typeof source === 'string' || source instanceof Uint8Array ? readJsonFile(source) : source;
  if (isChainFile(value)) root.fail('this is a chain, which runs only on a toolDrop server that has its parts');
  const file = parseShape(toolFileSchema, value, 'a tool file');
  if (`droplet_${file.droplet}_${file.name}`.length > MAX_TOOL_NAME_LENGTH) {
    root.at('name').fail(`makes the tool's full name longer than ${MAX_TOOL_NAME_LENGTH} characters`);
  }
  checkTool(file.tool, root.at('tool'));
  return file;
}

function readJsonFile(source: string | Uint8Array): unknown {
  if (source.length > MAX_FILE_SIZE) root.fail(`the tool file is larger than ${MAX_FILE_SIZE} bytes`);
  const text = typeof source === 'string' ? source.replace(/^\ufeff/, '') : textOfFile(source);
  try {
    return JSON.parse(text);
  } catch (error) {
    return root.fail(`the tool file is not valid JSON: ${messageOf(error)}`);
  }
}

function checkTool(tool: ToolDefinition, location: Location): void {
  checkOrigin(tool.site, location.at('site'));
  tool.origins.forEach((origin, index) => checkOrigin(origin, location.at('origins', index)));
  tool.unawaited?.forEach((origin, index) => checkOrigin(origin, location.at('unawaited', index)));
  if (!tool.origins.includes(tool.site)) location.at('origins').fail(`must include the site, ${tool.site}`);

  const { type, properties = {} } = tool.inputSchema;
  if (type !== 'object') location.at('inputSchema', 'type').fail('must be "object"');
  if (!isObject(properties)) location.at('inputSchema', 'properties').fail('must be an object');
  if (tool.outputSchema.type !== 'array' && tool.outputSchema.type !== 'object') {
    location.at('outputSchema', 'type').fail('must be "array" or "object"');
  }

  const declarations = { input: new Set(Object.keys(properties ?? {})), origins: tool.origins };
  checkRecipe(tool.recipe, location.at('recipe'), declarations);
  if (!tool.fallback) return;
  if (tool.fallback.strategy !== 'browser_script') location.at('fallback', 'strategy').fail('must be "browser_script"');
  checkRecipe(tool.fallback, location.at('fallback'), declarations);
}

function checkOrigin(text: string, location: Location): void {
  const origin = webAddress(text)?.origin;
  if (origin !== text)
    location.fail(`must be an origin and nothing more, such as ${show(origin ?? 'https://example.com')}`);
}
