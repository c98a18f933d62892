/**
 * A program for the sandbox: `node codex-goal.js ORDER CODEX app-server FLAGS <PROMPT`. It holds a thread to a goal, and
 * prints the thread's notifications as JSON lines.
 */
import { text } from 'node:stream/consumers';
import { AppServer } from './codex-app-server.js';

export interface GoalSettings {
  goal: string;
  model: string | null;
  session: string | null;
}

interface Params {
  threadId?: string;
  goal?: { status: string };
  item?: { type: string };
  turn?: { status: string; error: { message: string } | null };
}

/** Codex would prompt a model that only talks for ever. Claude Code has a like limit of its own. */
const MAX_IDLE_TURNS = 9;
/** Codex starts the next turn at once, or not at all. */
const NEXT_TURN_MS = 60_000;
const TALK = new Set(['userMessage', 'agentMessage', 'reasoning', 'contextCompaction']);
const PRINTED = /^(item\/(started|completed)|turn\/(started|completed|plan\/updated)|error)$/;

// It keeps an agent's `pkill node` from ending its own round.
process.title = 'pawl-goal';

const [order, ...command] = process.argv.slice(2);
const { goal, model, session } = JSON.parse(order!) as GoalSettings;
const prompt = await text(process.stdin);

let threadId: string | undefined;
let goalStatus = 'active';
let goalChange: object | undefined;
let inTurn = true;
let idleTurns = 0;
let waitForTurn: NodeJS.Timeout | undefined;
let finish: (failure?: string) => void;
const finished = new Promise<string | undefined>((resolve) => (finish = resolve));
const print = (line: object): void => console.log(JSON.stringify(line));

function follow(method: string, params: Params | undefined): void {
  // A subagent has a thread of its own.
  if (!threadId || params?.threadId !== threadId) return;
  const { item, turn } = params;
  if (PRINTED.test(method)) {
    // Codex blocks the goal by itself just before it tells of an error, and that is no act of the model's.
    if (goalChange && method !== 'error') print(goalChange);
    goalChange = undefined;
    print({ method, params });
  } else if (params.goal && params.goal.status !== goalStatus) {
    goalChange = { method, params };
  }

  goalStatus = params.goal?.status ?? goalStatus;
  if (item && !TALK.has(item.type)) idleTurns = 0;
  if (method === 'turn/started') {
    inTurn = true;
    idleTurns++;
    clearTimeout(waitForTurn);
  } else if (method === 'turn/completed') {
    inTurn = false;
    waitForTurn = setTimeout(finish, NEXT_TURN_MS);
    if (turn!.status !== 'completed') finish(turn!.error?.message ?? `the turn was ${turn!.status}`);
  }
  if (!inTurn && (goalStatus !== 'active' || idleTurns >= MAX_IDLE_TURNS)) finish();
}

async function begin(server: AppServer): Promise<void> {
  await server.call('initialize', { clientInfo: { name: 'pawl', version: '1' } });
  server.notify('initialized');
  // A goal that is still active would set the thread going as it resumes, before it has this round's prompt.
  if (session) await server.call('thread/goal/clear', { threadId: session });
  const { thread } = await server.call<{ thread: { id: string } }>(session ? 'thread/resume' : 'thread/start', {
    ...(session && { threadId: session, excludeTurns: true }),
    model,
    approvalPolicy: 'never',
    sandbox: 'danger-full-access',
  });
  threadId = thread.id;
  print({ type: 'thread.started', thread_id: threadId });
  // In this order, because a goal that is set on an idle thread starts a turn of its own.
  await server.call('turn/start', { threadId, input: [{ type: 'text', text: prompt }] });
  await server.call('thread/goal/set', { threadId, objective: goal, status: 'active', origin: 'user' });
}

const server = new AppServer(command, (method, params) => follow(method, params as Params | undefined));
void server.exited.then((code) => finish(`codex app-server ended early, with ${code ?? 'a signal'}`));
begin(server).catch((error: Error) => finish(error.message));

const failure = await finished;
await server.close();
if (failure) console.error(failure);
// A command that the agent left running may hold the server's output open.
process.stdout.write('', () => process.exit(failure ? 1 : 0));
