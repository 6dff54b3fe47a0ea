import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** The short tests come last, and fill the cores while the long ones end. A process is reused only within a project. */
const PROJECTS = ['end-to-end', 'browser-alone', 'browser', 'unit-alone', 'unit'];
/** On a fresh machine vitest goes by size, which says little of how long a file takes. */
const ORDER = [
  /test\/(dashboard|jobs|command-line)\./,
  // These mostly wait for schedules and time limits, so they run beside those above, which keep the cores busy.
  /test\/(watches|workflow|heal-workflow|access|operation|questions|backup|mcp-server|modules|bad-input\/requests)\./,
  /test\/(rest|vault|stack)\./,
  /src\/(stages|compile-write|session|paging|compile\/official|explore|heal|solve)\//,
];

const projectOf = ({ project }: TestSpecification): number => PROJECTS.indexOf(project.name);
const rankOf = ({ moduleId }: TestSpecification): number =>
  [...ORDER, /./].findIndex((pattern) => pattern.test(moduleId));

export class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    return (await super.sort(files)).sort((a, b) => projectOf(a) - projectOf(b) || rankOf(a) - rankOf(b));
  }
}
