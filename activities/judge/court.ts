import { join } from 'node:path';
import pLimit, { type LimitFunction } from 'p-limit';
import type { ModelClient } from '../../agents/model/client.js';
import { judgeCriterion, type Judgment } from '../../checks/prd/judge.js';
import { Tester } from '../../checks/tester.js';
import { EMPTY_TREE, overlay, type Tree } from '../../store/tree.js';
import type { Criterion } from '../../tasks/prd/criteria.js';
import type { EventBody } from '../../traces/events.js';
import { withGraderModel } from '../grader-model.js';
import { installOn } from '../setup.js';
import type { Side, Site } from '../site.js';

const HEARINGS_AT_ONCE = 200;

/** One pass at one criterion. */
export interface Hearing {
  criterion: number;
  pass: number;
}

/** What every hearing starts from. */
interface Start {
  criteria: Criterion[];
  files: Tree;
  home: Tree;
  layer?: string;
}

interface Lane {
  side: Side;
  tester?: Tester;
}

/** A judging's live parts: sandboxes that work side by side, and share what `setup` leaves. */
export class Court {
  private readonly lanes: Lane[];
  private readonly free: Lane[];
  private readonly limit: LimitFunction;
  private readonly stopper = new AbortController();
  private readonly inHand = new Set<Promise<unknown>>();
  private start: Promise<Start> | undefined;

  constructor(private readonly site: Site) {
    const { label, folder } = site.tester;
    this.lanes = Array.from({ length: site.record.header.judging!.lanes }, (_, n) => ({
      side: { label: `${label}-${n}`, folder: join(folder, String(n)) },
    }));
    this.free = [...this.lanes];
    this.limit = pLimit(this.lanes.length);
  }

  due(): Hearing[] {
    const { record } = this.site;
    const { criteria, repeat } = record.header.judging!;
    const heard = new Set(record.notesOf('judge-scored').map(({ criterion, pass }) => `${criterion} ${pass}`));
    return Array.from({ length: repeat }, (_, pass) => criteria.map((_, criterion) => ({ criterion, pass })))
      .flat()
      .filter(({ criterion, pass }) => !heard.has(`${criterion} ${pass}`))
      .slice(0, HEARINGS_AT_ONCE);
  }

  hear(hearing: Hearing): Promise<EventBody[]> {
    const events = this.limit(() => {
      const lane = this.free.pop()!;
      return this.hearIn(lane, hearing).finally(() => this.free.push(lane));
    });
    this.inHand.add(events);
    return events.finally(() => this.inHand.delete(events));
  }

  async close(): Promise<void> {
    this.stopper.abort();
    await Promise.allSettled(this.inHand);
    for (const { side } of this.lanes) await this.site.provider.reap(side.label);
  }

  private async hearIn(lane: Lane, hearing: Hearing): Promise<EventBody[]> {
    const { site } = this;
    const { model } = site.settings;
    const judge = (client: ModelClient | null): Promise<Judgment> => this.judgeIn(lane, hearing, client);
    const { result, spent } = model
      ? await withGraderModel(site, model, judge)
      : { result: await judge(null), spent: [] };
    const evidence = `${this.site.address}/evidence/${hearing.criterion + 1}-${hearing.pass + 1}.txt`;
    await site.store.files.write(evidence, `${result.evidence}\n`);
    const transcript = result.transcript && (await site.store.blobs.putJson(result.transcript));
    return [...spent, { type: 'judge-scored', ...hearing, ...result, evidence, transcript }];
  }

  private async judgeIn(lane: Lane, { criterion }: Hearing, client: ModelClient | null): Promise<Judgment> {
    const { signal } = this.stopper;
    const { task, provider, store, settings, deps } = this.site;
    signal.throwIfAborted();
    const { criteria, ...start } = await (this.start ??= this.prepare(lane.side).catch((error: unknown) => {
      this.start = undefined;
      throw error;
    }));
    const spec = { ...(await this.site.bareSpec(lane.side, signal)), mounts: settings.mounts };
    lane.tester ??= new Tester({ task, provider, blobs: store.blobs, spec, home: EMPTY_TREE });
    const venue = { folder: spec.folder, client, timeoutMs: task.testTimeoutMs, signal, env: deps.env };
    return lane.tester.withSandbox(start, (sandbox) => judgeCriterion(criteria[criterion]!, { ...venue, sandbox }));
  }

  private async prepare(side: Side): Promise<Start> {
    const { site, stopper } = this;
    const { task, store, settings, deps, provider } = site;
    const { plan, fixtures } = site.record.header.judging!;
    const criteria = await store.blobs.getJson<Criterion[]>(plan);
    const files = overlay(await store.trees.load(task.base), fixtures ? await store.trees.load(fixtures) : EMPTY_TREE);
    if (!task.setup) return { criteria, files, home: EMPTY_TREE };

    deps.onProgress('Running setup');
    const spec = { ...(await site.bareSpec(side, stopper.signal)), mounts: settings.mounts };
    const errand = { name: 'setup', command: task.setup, layer: site.layer, env: deps.env };
    const { workspace, home } = await installOn(site, spec, files, errand, stopper.signal);
    return { criteria, files: workspace, home, layer: provider.layers && site.layer };
  }
}
