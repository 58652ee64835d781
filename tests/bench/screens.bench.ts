// The panel and the modal over 200 sources and 5,000 tools, in the window and in a browser.
import { expect, type Page } from '@playwright/test';
import { launch } from '../e2e/support/app.ts';
import { launchBrowser } from '../e2e/support/browser.ts';
import { button } from '../e2e/support/source-screens.ts';
import { httpServer } from '../support/mcp-servers.ts';
import { startServe } from '../support/serve.ts';
import { describeFigures, repeat, type Benchmark, type Finding } from './harness.ts';
import { openScene } from './interfaces/scene.ts';

const SOURCES = 200;
const LONG_TASK_MS = 50;

const toolsNumbering = (count: number) =>
  Array.from({ length: count }, (_, index) => ({
    name: `find_record_${index}`,
    description: `Finds record ${index} by a query, and returns its fields with the history of its changes.`,
    inputSchema: {
      type: 'object',
      properties: { query: { type: 'string', description: 'What to look for' } },
    },
  }));

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** Microseconds. */
  dur?: number;
  args?: { name?: string };
}

async function longestTasks(page: Page, lastTool: number, rounds: number): Promise<Finding> {
  const chip = button(page.locator('body'), /^MCP/);
  const devtools = await page.context().newCDPSession(page);

  /** The longest task on the page's main thread while `act` runs, from a trace. */
  async function measure(act: () => Promise<unknown>) {
    const events: TraceEvent[] = [];
    const collect = ({ value }: { value: unknown[] }) => void events.push(...(value as TraceEvent[]));
    devtools.on('Tracing.dataCollected', collect);
    await devtools.send('Tracing.start', {
      traceConfig: { includedCategories: ['disabled-by-default-devtools.timeline'] },
    });
    await act();
    await page.evaluate(
      () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 100))),
    );
    const complete = new Promise((resolve) => devtools.once('Tracing.tracingComplete', resolve));
    await devtools.send('Tracing.end');
    await complete;
    devtools.off('Tracing.dataCollected', collect);
    const main = events.filter(({ args }) => args?.name === 'CrRendererMain');
    const tasks = events.filter(
      ({ name, pid, tid }) => name === 'RunTask' && main.some((each) => each.pid === pid && each.tid === tid),
    );
    expect(tasks).not.toEqual([]);
    return tasks.reduce((most, { dur = 0 }) => Math.max(most, dur), 0) / 1000;
  }

  // Playwright's own searches run on the same thread, so the measured steps use only keys and plain selectors.
  const shows = (selector: string, count: number) =>
    page.waitForFunction(
      ([selector, count]) => document.querySelectorAll(selector).length === count,
      [selector, count] as const,
      { polling: 50 },
    );
  const appears = (selector: string) =>
    page.waitForFunction((selector) => document.querySelector(selector) !== null, selector, { polling: 50 });
  const press = (selector: string) => page.keyboard.press('Enter').then(() => appears(selector));
  const filter = (text: string, list: string) =>
    page.keyboard.type(text, { delay: 40 }).then(() => shows(`[aria-label="${list}"] > li`, 1));
  const top = page.getByRole('dialog').last();

  async function round() {
    // Each round starts from a fresh page, so that loading the screens' code counts every time.
    await page.reload();
    await expect(chip).toHaveText(`MCP ${SOURCES}/${SOURCES}`, { timeout: 120_000 });
    const tasks: Record<string, number> = {};
    await chip.focus();
    tasks['open the panel'] = await measure(() => press('[aria-label="source-000"]'));
    await button(top, /^Tools/)
      .first()
      .focus();
    tasks['open a row of tools'] = await measure(() => press('[aria-label="Tools of source-000"] > li'));
    await top.getByRole('searchbox', { name: 'Filter tools' }).focus();
    tasks['filter its tools'] = await measure(() => filter(`record_${lastTool}`, 'Tools of source-000'));
    await top.getByRole('searchbox', { name: 'Filter sources' }).focus();
    tasks['filter the panel'] = await measure(() => filter('source-199', 'Sources'));
    await button(top, 'Manage').focus();
    tasks['open the modal'] = await measure(() => press('[role=dialog] form input'));
    await top.getByRole('searchbox', { name: 'Filter sources' }).focus();
    tasks['filter the modal'] = await measure(() => filter('source-199', 'Sources'));
    return tasks;
  }
  const figures = await repeat(rounds, round, 16);
  return {
    topic: 'sources-list',
    what: 'Longest task in the panel and the modal',
    value: Math.max(...Object.values(figures)),
    unit: 'ms',
    atMost: LONG_TASK_MS,
    detail: describeFigures(figures),
  };
}

export default (async ({ rounds, scale }) => {
  // One source holds a fifth of the tools, so that a long tool list is measured too.
  const most = 1020 * scale;
  await using large = await httpServer({ pages: [toolsNumbering(most)], json: true });
  await using small = await httpServer({ pages: [toolsNumbering(20 * scale)], json: true });
  const entries = Array.from({ length: SOURCES }, (_, index) => [
    `source-${String(index).padStart(3, '0')}`,
    { url: `${index === 0 ? large.url : small.url}?${index}` },
  ]);
  await using scene = await openScene(Object.fromEntries(entries));

  async function inWindow() {
    await using app = await launch(scene.home);
    await app.look();
    return await longestTasks(app.page, most - 1, rounds);
  }
  async function inBrowser() {
    await using served = await startServe(scene.home);
    await using browser = await launchBrowser(scene.home);
    const page = await browser.newPage({ locale: 'en', viewport: { width: 1280, height: 800 } });
    await page.goto(served.printed);
    return await longestTasks(page, most - 1, rounds);
  }
  return [
    { through: 'window', ...(await inWindow()) },
    { through: 'web', ...(await inBrowser()) },
  ];
}) satisfies Benchmark;
