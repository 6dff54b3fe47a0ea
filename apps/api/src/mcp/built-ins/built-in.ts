import type { CallToolResult, Tool, ToolAnnotations } from '@modelcontextprotocol/sdk/types.js';
import type { Type } from '@nestjs/common';
import { generateSchema } from '@nestjs/swagger';
import { withSpelledOutRead } from '#recipes';
import type { App, Permission } from '#services/domain/policy';
import { DtoPipe } from '../../http/dto.pipe.js';

export interface CallContext {
  app: App;
  /** Aborts when the client cancels the call or goes away. */
  signal: AbortSignal;
  /** Reaches a client that asked for progress. */
  report: (message: string) => void;
  /** Of the HTTP request. */
  requestId: string;
  /** By which the app reached toolDrop. */
  origin: string;
  /** From the call's `_meta`, unchecked. */
  idempotencyKey?: unknown;
}

/** A tool of toolDrop's own. */
export interface BuiltIn {
  needs: Permission;
  description: Tool;
  /** A sentence to add to the description, about what this app can do with the tool at present. */
  addendum?: (app: App) => string;
  call(given: Record<string, unknown>, context: CallContext): Promise<CallToolResult>;
}

interface BuiltInPlan<Body> extends Pick<BuiltIn, 'needs' | 'addendum'> {
  name: string;
  title: string;
  description: string;
  /** A DTO gives both the schema of the arguments and their check, as it does for a route. */
  body: Type<Body>;
  /** The main properties of its structured content. */
  returns?: Record<string, object>;
  effect: keyof typeof EFFECTS;
  run(body: Body, context: CallContext): CallToolResult | Promise<CallToolResult>;
}

const EFFECTS = {
  reads: { readOnlyHint: true, destructiveHint: false, openWorldHint: false },
  sets: { readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: false },
  starts: { readOnlyHint: false, destructiveHint: false, openWorldHint: true },
  deletes: { readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false },
  anything: { readOnlyHint: false, destructiveHint: true, openWorldHint: true },
} satisfies Record<string, ToolAnnotations>;

const pipe = new DtoPipe();

export function builtIn<Body>(plan: BuiltInPlan<Body>): BuiltIn {
  const { name, title, description, body, returns, effect, needs, addendum } = plan;
  const inputSchema = {
    ...(generateSchema(body).schema as object),
    type: 'object' as const,
    additionalProperties: false,
  };
  const bodyOf = (given: unknown): Body =>
    pipe.transform(withSpelledOutRead(inputSchema, given), { type: 'body', metatype: body }) as Body;
  return {
    needs,
    addendum,
    description: {
      name,
      title,
      description,
      inputSchema,
      outputSchema: returns && { type: 'object', properties: returns },
      annotations: { title, ...EFFECTS[effect] },
    },
    call: async (given, context) => plan.run(bodyOf(given), context),
  };
}

export const TEXT = { type: 'string' };
export const OBJECT = { type: 'object' };
export const OBJECTS = { type: 'array', items: OBJECT };
