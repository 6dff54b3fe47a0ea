import { propertiesIn } from '#recipes';
import { type DropletTool, isOfModule, needsApproval } from '../domain/droplet.js';
import { ServiceError } from '../errors.js';

/** Asked before every input too, since the tool may have been replaced. `fields` are those that the results must have. */
export function assertBatchable(tool: DropletTool, fields: string[] = []): void {
  const { name } = tool;
  if (isOfModule(tool)) refuse(`${name} belongs to a module, and only compiled tools and chains run in batches.`);
  if (needsApproval(tool)) refuse(`${name} is a write tool: it changes its site. Only read tools run in batches.`);
  const given = propertiesIn(tool.outputSchema!);
  const lacking = given.size > 0 ? fields.find((field) => !given.has(field)) : undefined;
  if (lacking === undefined) return;
  refuse(
    `${name} has no field ${JSON.stringify(lacking.slice(0, 80))}; its fields are ${[...given.keys()].join(', ')}.`,
  );
}

function refuse(detail: string): never {
  throw new ServiceError('invalid_input', detail);
}
