import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** The short tests come last, and fill the cores while the long ones end. A process is reused only within a project. */
const PROJECTS = ['end-to-end', 'browser-alone', 'browser', 'unit-alone', 'unit'];
/** Small files that take long. On a fresh machine vitest goes by size, and one of these would be left running alone. */
const LONG = [
  /test\/(dashboard|jobs)\./,
  /test\/(rest|vault|command-line|access|stack)\./,
  /src\/(stages|compile-write|session|paging|compile\/official|explore|heal|solve)\//,
];

const projectOf = ({ project }: TestSpecification): number => PROJECTS.indexOf(project.name);
const rankOf = ({ moduleId }: TestSpecification): number =>
  [...LONG, /./].findIndex((pattern) => pattern.test(moduleId));

export class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    return (await super.sort(files)).sort((a, b) => projectOf(a) - projectOf(b) || rankOf(a) - rankOf(b));
  }
}
