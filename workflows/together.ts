import { CancellationScope } from '@temporalio/workflow';

/** Runs jobs side by side. If one fails, the others are cancelled and awaited before its failure is thrown. */
export async function together(...jobs: (() => Promise<void>)[]): Promise<void> {
  const scope = new CancellationScope();
  const failures: unknown[] = [];
  const fail = (failure: unknown): void => {
    failures.push(failure);
    scope.cancel();
  };
  await scope.run(() => Promise.all(jobs.map((job) => job().catch(fail))));
  if (failures.length > 0) throw failures[0];
}
