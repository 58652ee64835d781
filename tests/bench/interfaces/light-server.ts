// Lists the tools in the file that it is given, and starts in a tenth of the time of a reference server.
import { existsSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { scriptedServer } from '../../fixtures/servers/script.ts';

const [, , list] = process.argv;
const hangs = existsSync('hang');
const handle = scriptedServer(list ? { pages: [JSON.parse(readFileSync(list, 'utf8'))] } : {});
createInterface({ input: process.stdin }).on('line', (line) => {
  if (!hangs) handle(JSON.parse(line), (reply) => process.stdout.write(`${JSON.stringify(reply)}\n`));
});
