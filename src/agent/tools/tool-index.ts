import { estimateTokens } from '../../base/tokens.ts';
import { STOP_WORDS } from '../search/stop-words.ts';
import type { ProxyTool } from '../toolbox.ts';

const INDEX_TOKENS = 1500;
const MOST_TOPICS = 60;

const prefixOf = (name: string): string => /^mcp__.+?__/.exec(name)?.[0] ?? '';

export const shortName = ({ name }: ProxyTool): string => name.slice(prefixOf(name).length);

/** The words that most of a source's tool names are made of. */
function topicsOf(tools: ProxyTool[]): string[] {
  const words = tools.flatMap(
    ({ tool }) =>
      tool
        .replace(/([a-z\d])([A-Z])/g, '$1 $2')
        .toLowerCase()
        .match(/\p{L}{3,20}/gu) ?? [],
  );
  return [...Map.groupBy(words, (word) => word)]
    .filter(([word]) => !STOP_WORDS.has(word))
    .sort(([, left], [, right]) => right.length - left.length)
    .slice(0, MOST_TOPICS)
    .map(([word]) => word);
}

function lineFor(tools: ProxyTool[], tokens: number): string | undefined {
  const label = prefixOf(tools[0]?.name ?? '') || '(no prefix)';
  const full = `${label}: ${tools.map(shortName).join(' ')}`;
  if (estimateTokens(full) <= tokens) return full;
  let line = `${label}: ${tools.length} tools, to be searched for:`;
  if (estimateTokens(line) > tokens) return undefined;
  for (const topic of topicsOf(tools)) if (estimateTokens(`${line} ${topic}`) <= tokens) line += ` ${topic}`;
  return line;
}

/** A line for each source within one budget: every name while they fit, smallest source first, else its topics. */
export function indexOfTools(tools: ProxyTool[]): string {
  const groups = [...Map.groupBy(tools, ({ source }) => source).values()];
  const lines = new Map<ProxyTool[], string>();
  const shortestLine = 20;
  let left = INDEX_TOKENS;
  for (const [done, group] of groups.toSorted((one, other) => one.length - other.length).entries()) {
    const reserved = (groups.length - done - 1) * shortestLine;
    const line = lineFor(group, Math.min(left, Math.max(left - reserved, shortestLine)));
    if (line) lines.set(group, line);
    left -= estimateTokens(line ?? '');
  }
  const unlisted = groups.length - lines.size;
  return [
    ...groups.flatMap((group) => lines.get(group) ?? []),
    ...(unlisted > 0 ? [`And ${unlisted} more sources, to be searched for.`] : []),
  ].join('\n');
}
