import type { ReactNode } from 'react';
import type { JsonObject, Row, Tool } from '#client';
import { Panel } from '../ui/page.js';
import { CorrectableRows } from './correctable-rows.js';

const NO_ROWS: Row[] = [];

/** For a call that could not read its page, and so has no cell to click. */
export function FailedReading({ tool, input }: { tool: Tool; input: JsonObject }): ReactNode {
  return (
    <Panel title="Show it what is right" lead="Give one row that this call should return, and the tool learns from it.">
      <CorrectableRows label="The row to give" tool={tool} input={input} rows={NO_ROWS} />
    </Panel>
  );
}
