import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { electronPath, QUIET_CHROMIUM } from '../e2e/support/app.ts';
import { connectToDevTools } from '../e2e/support/devtools.ts';
import { seedChat } from '../support/long-chat.ts';
import { httpServer } from '../support/mcp-servers.ts';
import { projectRoot, realServer, Sandbox } from '../support/sandbox.ts';
import { forEach, interleave, race, ratio, type Benchmark, type Finding } from './harness.ts';

const SOURCES = 12;
const CHATS = 200;
const MESSAGES = 20;
const IDLE_MS = 3000;

const EMPTY_APP = {
  'package.json': { name: 'empty', main: 'main.js' },
  'index.html': '<!doctype html><textarea autofocus></textarea>',
  'main.js': `const { app, BrowserWindow, Menu } = require('electron');
    Menu.setApplicationMenu(null);
    app.whenReady().then(() => new BrowserWindow({ width: 1200, height: 800, webPreferences: { spellcheck: false } }).loadFile('index.html'));`,
};

const CAN_TYPE = `document.activeElement?.matches('textarea:enabled')`;
const chipCounts = (sources: number) =>
  `document.querySelector('button[data-tone]')?.textContent === 'MCP ${sources}/${sources}'`;
const LISTS_CHATS = `document.querySelector('nav li')`;

/** The time, by the page's own clock, of the first frame in which the condition holds. */
const firstFrameWith = (condition: string) => `new Promise((resolve) => {
  const look = () => ${condition} ? resolve(Date.now()) : requestAnimationFrame(look);
  requestAnimationFrame(look);
})`;

interface App {
  sandbox: Sandbox;
  args: string[];
  /** What holds once everything on the first screen is there. */
  complete: string;
}

async function start({ sandbox, args, complete }: App, idleMs = 0) {
  const startedAt = Date.now();
  const child = spawn(electronPath(), [...QUIET_CHROMIUM, '--remote-debugging-port=0', ...args], {
    env: sandbox.env,
  });
  const exited = once(child, 'exit');
  try {
    using devTools = await connectToDevTools(child);
    const [usableAt, completeAt] = await devTools.evaluate(
      `Promise.all([${firstFrameWith(CAN_TYPE)}, ${firstFrameWith(complete)}])`,
    );
    await sleep(idleMs);
    const { processInfo } = await devTools.send('SystemInfo.getProcessInfo');
    const pids = processInfo.map(({ id }: { id: number }) => id).join(',');
    const sizes = execFileSync('ps', ['-o', 'rss=', '-p', pids], { encoding: 'utf8' }).trim().split(/\s+/);
    return {
      usable: usableAt - startedAt,
      complete: completeAt - startedAt,
      megabytes: sizes.reduce((sum, kilobytes) => sum + Number(kilobytes) / 1024, 0),
    };
  } finally {
    child.kill();
    await exited;
  }
}

/** A trusted workspace whose sources have been seen before. */
async function sourcebayWith(sandbox: Sandbox, servers: object[], chats: number): Promise<App> {
  const mcpServers = Object.fromEntries(servers.map((entry, index) => [`source${index}`, entry]));
  sandbox.write({ '.mcp.json': { mcpServers } });
  await sandbox.cli(['trust']);
  await sandbox.cli(['tools', 'list']);
  for (let chat = 0; chat < chats; chat++) await seedChat(sandbox, `Chat ${chat}`, MESSAGES);
  const complete = [chipCounts(servers.length), ...(chats > 0 ? [LISTS_CHATS] : [])].join(' && ');
  return { sandbox, args: [projectRoot, sandbox.workspace], complete };
}

export default (async ({ rounds, scale }) => {
  await using server = await httpServer();
  await using empty = new Sandbox(EMPTY_APP);
  await using fresh = new Sandbox();
  await using livedIn = new Sandbox();
  const remotes = Array.from({ length: SOURCES * scale }, (_, index) => ({ url: `${server.url}?${index}` }));
  const apps = {
    'empty window': { sandbox: empty, args: [empty.workspace], complete: CAN_TYPE },
    new: await sourcebayWith(fresh, [{ command: process.execPath, args: [realServer('memory')] }], 0),
    'lived in': await sourcebayWith(livedIn, remotes, CHATS * scale),
  };
  const names = Object.keys(apps) as (keyof typeof apps)[];

  // The first two starts of each fill its caches; every later one is what a user lives with.
  for (const name of [...names, ...names]) await start(apps[name], 300);
  // A launch is short and varies by a tenth, so it takes three times the rounds.
  const { usable, complete } = await race(
    3 * rounds,
    forEach(names, (name) => () => start(apps[name])),
    25,
  );
  const megabytes = await interleave(
    1,
    forEach(names, (name) => async () => (await start(apps[name], IDLE_MS)).megabytes),
  );

  const findings: Finding[] = [
    { what: 'A usable composer, new data folder', ...ratio(usable, 'new', 'empty window'), atMost: 1.3 },
    {
      what: 'A usable composer, lived-in data folder',
      ...ratio(usable, 'lived in', 'empty window'),
      atMost: 1.3,
    },
    { what: 'Sources counted and chats listed', ...ratio(complete, 'lived in', 'empty window') },
    {
      what: 'Idle memory, against an empty window',
      ...ratio(megabytes, 'lived in', 'empty window', 'MB'),
      atMost: 1.5,
    },
  ];
  return findings.map((finding) => ({ ...finding, through: 'window' }));
}) satisfies Benchmark;
