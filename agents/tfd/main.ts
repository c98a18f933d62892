/** A program for the sandbox: `node agent.mjs ORDER_FILE <PROMPT`, in the workspace. It prints its acts as JSON lines. */
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { ModelCallFailed, ModelClient } from '../model/client.js';
import { workThroughRound, type Order } from './round.js';
import { Workspace } from './workspace.js';

// It keeps a model's `pkill node` from ending its own round.
process.title = 'pawl-agent';

const order = JSON.parse(readFileSync(process.argv[2]!, 'utf8')) as Order;
const { PAWL_ROLE: role, PAWL_UNIT: unit } = process.env;
const workspace = new Workspace(process.cwd());
try {
  await workThroughRound({
    ...order,
    role,
    unit,
    workspace,
    prompt: await text(process.stdin),
    client: new ModelClient({ model: order.model, env: process.env }),
    emit: (act) => console.log(JSON.stringify(act)),
  });
} catch (error) {
  console.error(error instanceof ModelCallFailed ? error.message : error);
  process.exitCode = 1;
} finally {
  workspace.close();
}
// A connection that is kept alive would hold the round open.
process.stdout.write('', () => process.exit());
