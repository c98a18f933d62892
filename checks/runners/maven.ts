import type { TaskSpec } from '../../tasks/task.js';

const SUREFIRE_REPORTS = '**/target/surefire-reports/*.xml';

/** One call of Maven and nothing else, so that no other runner's output is passed over for its reports. */
const ONLY_MAVEN = /^\s*(?:cd [^\s;&|]+ *(?:&&|;) *)?(?:\w+=\S* +)*(?:\S*\/)?mvnw? [^;&|\n]*\s*$/;

/** The globs of a command's JUnit reports. Surefire writes its reports without being asked. */
export function reportGlobs(command: string, { results, reports }: Pick<TaskSpec, 'results' | 'reports'>): string[] {
  const isImplied = results === 'auto' && reports.length === 0 && !command.includes('PAWL_REPORT');
  return isImplied && ONLY_MAVEN.test(command) ? [SUREFIRE_REPORTS] : reports;
}
