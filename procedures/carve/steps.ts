import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withGraderModel } from '../../activities/model/grader-model.js';
import type { ProcedureSteps } from '../../activities/procedure.js';
import type { TrialContext } from '../../activities/trial/context.js';
import { permanentFailure } from '../../activities/trial/failures.js';
import { BAD_INPUT, InputError } from '../../dags/input-error.js';
import { writeWhole } from '../../tasks/out-folder.js';
import type { EventBody } from '../../traces/events.js';
import { CommitTester } from '../history/commit-tester.js';
import { Carver } from './carver.js';
import { CARVING_FILE } from './carving.js';
import { describeUnits } from './describe-units.js';
import { writeCarvedTask } from './write-task.js';

/** The workflow looks at its history's length only between batches. */
const BATCH = 200;

/** A number is the position of a function to probe. */
type Step = 'survey' | number | 'write';

export async function openCarving(context: TrialContext, signal: AbortSignal): Promise<ProcedureSteps<Step>> {
  const { record, store, task } = context;
  const settings = record.header.carve!;
  const source = await store.trees.load(task.base);
  const tester = new CommitTester(context, settings, [source], signal);
  let opening: Promise<Carver> | undefined;

  async function run(step: Step): Promise<EventBody[]> {
    // A missing key is reported before the long work starts.
    if (step === 'survey' && settings.model) await withGraderModel(context, settings.model, () => Promise.resolve());
    const carver = await (opening ??= Carver.open(context, settings, tester, source)).catch((error: unknown) => {
      opening = undefined;
      throw error;
    });
    const { baseline, project } = carver;
    if (step === 'survey')
      return [
        {
          type: 'carve-surveyed',
          functions: project.cut.pieces.length,
          tests: baseline.passing.length,
          suiteMs: baseline.ms,
        },
      ];
    if (step === 'write') return write(carver);
    const piece = project.cut.pieces[step]!;
    const finding = await carver.probe(piece);
    return [
      { type: 'carve-probed', piece: step, name: piece.id, tests: 'tests' in finding ? finding.tests.length : null },
    ];
  }

  async function write(carver: Carver): Promise<EventBody[]> {
    // The folder was free at the start, so this run wrote it and then crashed.
    if (existsSync(join(settings.out, CARVING_FILE))) return [{ type: 'carve-written' }];
    const { report: plain, project } = await carver.finish();
    const options = { blobs: store.blobs, signal, onProgress: context.deps.onProgress };
    const { result: report, spent } = settings.model
      ? await withGraderModel(context, settings.model, (client) =>
          describeUnits(plain, project, { ...options, client }),
        )
      : { result: plain, spent: [] };
    await writeWhole(settings.out, async (folder) => {
      await writeCarvedTask(folder, project, report, store, { image: context.settings.image, services: task.services });
      writeFileSync(join(folder, CARVING_FILE), `${JSON.stringify(report, null, 2)}\n`);
    });
    return [...spent, { type: 'carve-written' }];
  }

  return {
    next() {
      const [survey] = record.notesOf('carve-surveyed');
      if (!survey) return ['survey'];
      const done = new Set(record.notesOf('carve-probed').map(({ piece }) => piece));
      const left = Array.from({ length: survey.functions }, (_, piece) => piece).filter((piece) => !done.has(piece));
      if (left.length > 0) return left.slice(0, BATCH);
      return record.notesOf('carve-written').length > 0 ? [] : ['write'];
    },
    run: (step) =>
      run(step).catch((error: unknown) => {
        throw error instanceof InputError
          ? permanentFailure(`${BAD_INPUT}${settings.source}: ${error.message}`)
          : error;
      }),
    close: () => tester.close(),
  };
}
