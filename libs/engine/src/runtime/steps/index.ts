import type { Step } from '#recipes';
import { compileAction } from './action.js';
import { compileDownload } from './download.js';
import { compileEach } from './each.js';
import { compileExpect } from './expect.js';
import { compileHttp } from './http.js';
import { compileLink } from './link.js';
import { compileListEnd } from './list-end.js';
import { compileLookup } from './lookup.js';
import { compileRead } from './read.js';
import { compileRowsStep } from './rows.js';
import type { CompiledStep, Surroundings } from './types.js';

type Compiler<S> = (step: S, surroundings: Surroundings) => CompiledStep;

const compilers: { [Op in Step['op']]: Compiler<Extract<Step, { op: Op }>> } = {
  http: (step) => (step.download ? compileDownload(step, step.download) : compileHttp(step)),
  link: compileLink,
  map: compileRowsStep,
  select: compileRowsStep,
  expect: (step, surroundings) =>
    step.pages ? compileListEnd(step.pages, step.provedRows ?? 0, surroundings) : compileExpect(step, surroundings),
  lookup: compileLookup,
  each: compileEach,
  read: compileRead,
  goto: compileAction,
  click: compileAction,
  fill: compileAction,
  choose: compileAction,
  press: compileAction,
  scroll: compileAction,
  wait: compileAction,
};

export function compileStep(step: Step, surroundings: Surroundings): CompiledStep {
  return (compilers[step.op] as Compiler<Step>)(step, surroundings);
}
