// What every harness is asked to do. A harness is an async function of `{ folder, count, sandbox, env }`. It plays
// `count` trials in the empty folder, and gives `{ ms, passed }`: the life of its process, and its own count of passes.
export const INSTRUCTION = 'Write 42 to answer.txt.';
export const AGENT_COMMAND = 'echo 42 > answer.txt';
export const TEST_COMMAND = 'grep -qx 42 answer.txt';
export const CONCURRENCY = '4';

export const taskIds = (count) => Array.from({ length: count }, (_, index) => `task-${index + 1}`);
