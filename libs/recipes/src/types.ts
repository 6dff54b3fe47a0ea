// The recipe language's types, which are inferred from its schema.
import type { Json } from './schema/basics.js';
import type { Correction } from './schema/tool.js';

export type { Json, JsonObject, Parameters, Row, Template } from './schema/basics.js';
export type { ActionStep, GotoStep, ReadStep, Target } from './schema/browser-steps.js';
export type { Checks, FieldChecks, InputChecks } from './schema/checks.js';
export type { Download, LinkStep } from './schema/download.js';
export type {
  ControlPaging,
  CounterPaging,
  CursorPaging,
  FormPaging,
  LinkPaging,
  Numbering,
  Paging,
  ViewPaging,
} from './schema/paging.js';
export type { Embedded, Field, ProposedReader, Reader } from './schema/reader.js';
export type {
  EachStep,
  ExpectStep,
  HttpStep,
  ListPages,
  LookupStep,
  PresentValue,
  Recipe,
  Step,
  Strategy,
  Write,
} from './schema/recipe.js';
export { STRATEGIES } from './schema/recipe.js';
export type { Condition, MapStep, SelectStep } from './schema/rows.js';
export type { Authority, Correction, ToolDefinition, ToolFile } from './schema/tool.js';
export type { Transform } from './schema/transform.js';

/** One way out of an `ambiguous` call. */
export interface Reading {
  field: string;
  value: Json;
  /** Makes the tool read the field this way. */
  correction: Correction;
}
