import type { JsonObject, Recipe, Row, Strategy } from '#recipes';

// What the command line reads of the API's answers.

export interface Job {
  id: string;
  status: 'running' | 'waiting' | 'succeeded' | 'failed' | 'cancelled';
  stage: string;
  log: { at: string; stage: string; text: string }[];
  tool?: string;
  report?: { proved: string[]; unproved: string[]; rows: Row[] };
  question?: { text: string };
  error?: { code: string; detail: string };
}

export interface Tool {
  name: string;
  summary: string;
  version: number;
  inputSchema: { properties?: Record<string, JsonObject>; required?: string[] };
}

export interface ToolDetails extends Tool {
  recipe: Recipe;
}

export interface CallAnswer {
  result: Row | Row[];
  meta: { strategy: Strategy; version: number; hasMore?: boolean; fallbackReason?: string };
}
