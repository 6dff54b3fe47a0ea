import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** Small files that take long. On a fresh machine vitest goes by size, and one of these would be left running alone. */
const LONG = [
  /test\/dashboard\./,
  /test\/(heals|builds|stack|rest)\./,
  /src\/(stages|compile-write|session|paging|compile\/official|explore|heal)\//,
];

const rankOf = ({ moduleId }: TestSpecification): number =>
  [...LONG, /./].findIndex((pattern) => pattern.test(moduleId));

export class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const sorted = await super.sort(files);
    const projects = sorted.map(({ project }) => project);
    return sorted.sort((a, b) => projects.indexOf(a.project) - projects.indexOf(b.project) || rankOf(a) - rankOf(b));
  }
}
