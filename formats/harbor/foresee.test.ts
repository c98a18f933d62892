import { expect, test } from 'vitest';
import { isAgentOnline } from './foresee.js';

test.for([
  [{ agent: 'oracle' }, true],
  [{ agent: 'noop' }, true],
  [{ agent: 'codex' }, false],
  [{ agent: 'codex', network: 'open' }, true],
  [{ agent: 'oracle', custom: { command: 'true' } }, false],
  [{ agent: 'noop', agentModule: '/agents/mine.js' }, false],
])('in a step that is online, the agent of %j has the network: %s', ([settings, isOnline]) => {
  expect(isAgentOnline(settings, { agent: { online: true } })).toBe(isOnline);
  expect(isAgentOnline(settings, { agent: { online: false } })).toBe(false);
});
