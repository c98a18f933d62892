// Times `pawl plan` on large seeded graphs, from the start of the process to its exit. Usage: npm run bench:plans
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';

const folder = mkdtempSync(join(tmpdir(), 'pawl-bench-'));
let state = 1;
const below = (limit) => (state = (state * 48271) % 2147483647) % limit;
const reportMemory = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

for (const size of [5300, 53_000]) {
  const nodes = Array.from({ length: size }, (_, unit) => ({ id: `u${unit}` }));
  const need = (unit) => ({ from: `u${unit - 1 - below(Math.min(unit, 50))}`, to: `u${unit}` });
  const edges = nodes.slice(1).flatMap((_, index) => [1, 2, 3].map(() => need(index + 1)));
  const planned = edges.map((edge) => (below(4) === 0 ? need(Number(edge.to.slice(1))) : edge));
  writeFileSync(join(folder, 'truth.json'), JSON.stringify({ nodes, edges }));
  writeFileSync(join(folder, 'plan.json'), JSON.stringify({ nodes, edges: planned }));
  const args = [
    '--import',
    reportMemory,
    join(import.meta.dirname, '../bin/pawl.js'),
    'plan',
    'plan.json',
    '--against',
    'truth.json',
  ];
  const { durationMs, stderr } = await execa('node', args, { cwd: folder });
  console.log(
    `${size} units, ${edges.length} edges: ${(durationMs / 1000).toFixed(1)} s, ${Math.round(Number(stderr) / 1024)} MB`,
  );
}
rmSync(folder, { recursive: true });
