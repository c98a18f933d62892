import { expect, test } from 'vitest';
import { Backlog } from './backlog.js';
import { Frontier } from './frontier.js';
import { Graph } from './graph.js';
import { fromJsonPages, jsonPage } from './pages.js';
import { newStanding } from './standing.js';
import { stopReason } from './stop-rules.js';

const LIMITS = { rounds: 2, agentTimeMs: 1000, roundTimeMs: null, budget: {} };
const FRESH = { plan: null, withoutRequirement: [], claimed: [], verdicts: [], openJobs: [] };
/** Units 1 and 2 need unit 0. The plan has them the other way round, through a node that names no unit. */
const NEEDS = [[], [0], [0]];
const PLAN = { needs: [[], [], [0, 1], [2]], units: [2, 1, null, 0] };

function frontierWith(passing, needs = NEEDS) {
  const frontier = Frontier.sealed(
    new Graph(needs),
    needs.map(() => true),
  );
  frontier.advance(0, (unit) => passing.includes(unit));
  return frontier;
}

function decide({ passing = [], hasFeedback = false, standing = {}, ...state }) {
  const limits = { ...LIMITS, untilResolved: hasFeedback };
  const backlog = new Backlog({ ...FRESH, ...state }, { byPlan: Boolean(state.plan), hasFeedback }, limits);
  const frontier = frontierWith(passing);
  const ready = backlog.ready(frontier);
  const unclaimed = NEEDS.length - (state.claimed?.length ?? 0);
  return stopReason({ ...newStanding(), unclaimed, ...standing }, limits, backlog.outlook(frontier, ready)) ?? ready;
}

const all = [0, 1, 2];
const tried = (unit, ...verdicts) => ({ verdicts: [[unit, verdicts]] });

test.each([
  ['a claim does not finish a unit', { claimed: all }, [0]],
  ['passing does', { passing: [0] }, [1, 2]],
  ['a unit without a requirement is not handed out', { withoutRequirement: [0] }, [1, 2]],
  ['a taken unit holds others back, even if it passes', { passing: [0], openJobs: [[1, 0]] }, 'stalled'],
  ['work that was sent back goes first', { passing: [0], ...tried(2, 'conflict') }, [2, 1]],
  ['a conflict is no try', tried(0, 'conflict', 'conflict', 'refused'), [0]],
  ['a unit that is out of tries holds others back', tried(0, 'refused', 'kept'), 'rounds'],
  ['two idle tries stall it', tried(0, 'idle', 'idle'), 'stalled'],
  ['all passes, unclaimed', { passing: all }, 'resolved'],
  ['all passes, claimed', { passing: all, claimed: all }, 'claimed'],
  ['the time is used up', { standing: { agentMs: 1000 } }, 'time'],
])("by the task's graph: %s", (_, state, decision) => {
  expect(decide(state)).toEqual(decision);
});

test.each([
  ['passing does not finish a unit', { passing: all }, [2, 1]],
  ['a claim does', { claimed: [1, 2] }, [0]],
  ['a unit that was given up holds none back', { claimed: [1], ...tried(2, 'idle', 'idle') }, [0]],
  ['all is claimed', { claimed: all }, 'claimed'],
  ['with feedback, a claimed unit that is known to fail goes out again', { claimed: all, hasFeedback: true }, [0]],
  ['with feedback, passing ends the loop', { passing: all, hasFeedback: true }, 'resolved'],
])("by the agent's plan: %s", (_, state, decision) => {
  expect(decide({ plan: PLAN, ...state })).toEqual(decision);
});

test('a backlog follows its jobs as they open and close', () => {
  const backlog = new Backlog({ ...FRESH, plan: PLAN }, { byPlan: true, hasFeedback: false }, LIMITS);
  const frontier = frontierWith([]);
  backlog.open(2, 2);
  expect(backlog.ready(frontier)).toEqual([1]);
  backlog.close(2, 'kept', [1, 2]);
  expect(backlog.ready(frontier)).toEqual([0]);
});

test('the state of 50,000 units travels in pages that each fit a payload', async () => {
  const units = Array.from({ length: 50_000 }, (_, unit) => unit);
  const needs = units.map((unit) => units.slice(Math.max(0, unit - 8), unit));
  const state = { ...FRESH, plan: { needs, units }, claimed: units.slice(0, -1) };
  const sizes = [];
  const loaded = await fromJsonPages(async (from) => {
    const page = jsonPage(state, from);
    sizes.push(JSON.stringify(page).length);
    return page;
  });

  expect(sizes.length).toBeGreaterThan(4);
  expect(Math.max(...sizes)).toBeLessThan(2 ** 20);
  const backlog = new Backlog(loaded, { byPlan: true, hasFeedback: false }, LIMITS);
  expect(backlog.ready(frontierWith([], needs))).toEqual([49_999]);
});
