// Usage: npm run bench [-- ROW…]. Each row measures Pawl and its baseline in the same run. Use an idle Linux machine.
import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { Unavailable, withFolder } from './tools.js';

const rows = readdirSync(new URL('rows', import.meta.url)).map((file) => file.replace(/\.js$/, ''));
const asked = process.argv.slice(2);
const unknown = asked.find((name) => !rows.includes(name));
if (unknown) {
  console.error(`There is no row named ${unknown}. The rows are: ${rows.join(', ')}.`);
  process.exit(2);
}

console.log(`${availableParallelism()} cores, Node ${process.versions.node}\n`);
console.log('| Work | Pawl | Baseline | Result | Target |\n| --- | --- | --- | --- | --- |');
for (const name of asked.length > 0 ? asked : rows) {
  const { default: measure } = await import(`./rows/${name}.js`);
  try {
    await withFolder(async (folder) => {
      for await (const { work, pawl, baseline = '', result = '', target = '', met } of measure(folder)) {
        console.log(
          `| ${[work, pawl, baseline, result, met === false ? `**missed:** ${target}` : target].join(' | ')} |`,
        );
        if (met === false) process.exitCode = 1;
      }
    });
  } catch (error) {
    if (!(error instanceof Unavailable)) throw error;
    console.log(`| ${name} | not measured: ${error.message} | | | |`);
    process.exitCode = 1;
  }
}
