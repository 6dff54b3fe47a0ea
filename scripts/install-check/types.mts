// Compiled, and never run, in a project that has installed toolDrop. An export without types would fail the last lines.
import { Client, type Job, type Recipe } from 'tooldrop/client';
import { Runtime } from 'tooldrop/runtime';
import { defineDroplet } from 'tooldrop/sdk';

const client = new Client({ url: 'http://127.0.0.1:4747' });
export const job: Job = await client.jobs.build({ url: 'https://shop.example', task: 'List the orders.' });
const file = await client.tools.export('droplet_shop_orders');
const { result, meta } = await new Runtime().load(file).call<{ id: string }[]>();
export const ids: string[] = result.map(({ id }) => id);
export const recipe: Recipe | undefined = (await client.tools.get('droplet_shop_orders')).recipe;

// @ts-expect-error A build needs a task.
await client.jobs.build({ url: 'https://shop.example' });
// @ts-expect-error A strategy is a name.
export const strategy: number = meta.strategy;
// @ts-expect-error So is a recipe's.
export const ofRecipe: number = file.tool.recipe.strategy;
// @ts-expect-error A step is checked at any depth.
export const nested: Recipe = { strategy: 'html_fetch', steps: [{ op: 'each', steps: [{ op: 'http' }] }] };
// @ts-expect-error Tools come as a list.
defineDroplet({ mcpTools: 1 });
