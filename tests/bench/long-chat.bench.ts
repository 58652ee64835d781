import { sampleAnswer, seedChat } from '../support/long-chat.ts';
import { describeFigures, interleave, ratio, type Benchmark, type Finding } from './harness.ts';
import { openPage, PAGES, type Page } from './interfaces/page.ts';
import { openScene } from './interfaces/scene.ts';

const SHORT = 50;

const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index + 1)).join('\n');

const REPLIES = {
  sections: lines(40, (index) => `${sampleAnswer(index)}\n`),
  table: `| Name | State | Note |\n| - | - | - |\n${lines(500, (row) => `| \`item-${row}\` | **open** | Seen ${row} times |`)}`,
  list: lines(500, (item) => `${item}. **Step** with \`code\` and some words`),
  'coloured code': `\`\`\`ts\n${lines(250, (line) => `const value${line} = await read('file', ${line});`)}\n\`\`\``,
  'long code': `\`\`\`ts\n${lines(1500, (line) => `const value${line} = await read('file', ${line});`)}\n\`\`\``,
};

async function measure(through: Page, long: number, rounds: number): Promise<Finding[]> {
  // A window this large keeps the chat from being summarised first.
  await using scene = await openScene({}, { contextWindow: long * 1000 });
  await seedChat(scene.home, 'Short', SHORT);
  await seedChat(scene.home, 'Long', long);
  await using page = await openPage(through, scene.home);
  const chats = {
    short: () => page.step('openChat', 'Short', `Answer ${SHORT - 1}`),
    long: () => page.step('openChat', 'Long', `Answer ${long - 1}`),
  };
  await chats.short();
  const opening = await interleave(rounds, chats);

  await chats.long();
  const stalls: Record<string, number> = {};
  for (const [shape, text] of Object.entries(REPLIES)) {
    scene.model.reply({ text: text.match(/.{1,24}/gs) ?? [], delayMs: 2 });
    stalls[shape] = (await page.step('say')).stallMs;
  }
  return [
    {
      through,
      what: `Opening it, against one of ${SHORT} messages`,
      atMost: 2,
      ...ratio(opening, 'long', 'short'),
    },
    {
      through,
      what: 'Longest stall while a reply streams in',
      value: Math.max(...Object.values(stalls)),
      unit: 'ms',
      atMost: 50,
      detail: describeFigures(stalls),
    },
  ];
}

export default (async ({ scale, rounds }) => {
  const findings: Finding[] = [];
  for (const through of PAGES) findings.push(...(await measure(through, 5000 * scale, rounds)));
  return findings;
}) satisfies Benchmark;
