// Rewrites the figures and the chart of docs/performance.md from the last runs of `npm run bench`.
import { existsSync, globSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { format, resolveConfig } from 'prettier';
import { projectRoot } from '../support/sandbox.ts';
import { chartOf, shareOfTarget, type Bar } from './chart.ts';
import { isMissed, targetOf, TOPICS, withUnit, type Finding, type Topic } from './harness.ts';

const SCALES = [1, 10];
const SIZES = ['Usual size', 'Ten times'];
const INTERFACES = ['host', 'window', 'web', 'command', 'gateway'];

type Placed = Finding & Required<Pick<Finding, 'topic' | 'through'>> & { scale: number };

const findings = SCALES.flatMap((scale) =>
  globSync(path.join(projectRoot, `.runtime/bench/scale-${scale}/*.json`))
    .filter((file) => existsSync(path.join(import.meta.dirname, `${path.basename(file, '.json')}.bench.ts`)))
    .sort()
    .flatMap((file): Placed[] =>
      JSON.parse(readFileSync(file, 'utf8')).map((finding: Finding) => ({
        topic: path.basename(file, '.json'),
        through: 'host',
        ...finding,
        scale,
      })),
    ),
).sort((one, other) => INTERFACES.indexOf(one.through) - INTERFACES.indexOf(other.through));

const atEachScale = (some: Placed[], pick: (ofScale: Placed[]) => Placed | undefined) =>
  SCALES.map((each) => pick(some.filter(({ scale }) => scale === each)));

function cell(finding?: Finding) {
  if (!finding) return '';
  const figure = withUnit(finding.value, finding.unit);
  return (isMissed(finding) ? `**${figure}, missed**` : figure) + (finding.own ? ` (${finding.own})` : '');
}

function targetsOf([usual, larger = usual]: Placed[]) {
  const target = targetOf(usual);
  return target === targetOf(larger) ? target : `${target} at the usual size`;
}

/** Contenders that raced together have one line. */
function contenders(all: Placed[]) {
  const lines = SCALES.flatMap((each, at) => {
    const detailed = all.filter(({ scale, detail }) => scale === each && detail);
    return [...Map.groupBy(detailed, ({ detail }) => detail)].map(([detail, same]) => {
      const interfaces = [...new Set(same.map(({ through }) => through))].join(', ');
      return `- ${SIZES[at]}; ${interfaces}. _${same[0].what}_: ${detail}`;
    });
  });
  return lines.length > 0
    ? ['', "<details><summary>Every contender's figure</summary>", '', ...lines, '', '</details>']
    : [];
}

function section(topic: Topic) {
  const all = findings.filter((finding) => finding.topic === topic);
  const rows = [...Map.groupBy(all, ({ through, what }) => `${through} | ${what}`)].map(
    ([name, same]) =>
      `| ${name} | ${targetsOf(same)} | ${atEachScale(same, ([only]) => only)
        .map(cell)
        .join(' | ')} |`,
  );
  return [
    `| Through | What | Target | ${SIZES.join(' | ')} |`,
    '|-|-|-|-|-|',
    ...rows,
    ...contenders(all),
  ].join('\n');
}

/** For each topic and interface, the finding that is furthest from its target. */
function worstOf(topic: Topic): Bar[] {
  const held = findings.filter((finding) => finding.topic === topic && shareOfTarget(finding));
  const share = (finding: Finding) => shareOfTarget(finding) ?? 0;
  return [...Map.groupBy(held, ({ through }) => through)].map(([label, same]) => ({
    topic,
    label,
    findings: atEachScale(same, (some) => some.toSorted((one, other) => share(other) - share(one))[0]),
  }));
}

const page = path.join(projectRoot, 'docs/performance.md');
const before = readFileSync(page, 'utf8');
const homeless = findings.find(({ topic }) => !before.includes(`<!-- figures: ${topic} -->`));
if (homeless) throw new Error(`The page has no section for the topic ${homeless.topic}.`);
const after = before.replace(
  /(<!-- figures: (\S+) -->).*?(<!-- end -->)/gs,
  (_, start, topic, end) => `${start}\n\n${section(topic)}\n\n${end}`,
);
writeFileSync(page, await format(after, { ...(await resolveConfig(page)), filepath: page }));
writeFileSync(
  path.join(projectRoot, 'docs/images/performance.svg'),
  chartOf((Object.keys(TOPICS) as Topic[]).flatMap(worstOf)),
);
