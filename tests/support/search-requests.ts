import { readFileSync } from 'node:fs';
import path from 'node:path';
import { rankTools } from '../../src/agent/tool-ranking.ts';
import type { ProxyTool } from '../../src/agent/toolbox.ts';
import { projectRoot } from './sandbox.ts';

/**
 * With no prefix, requests for `realTools`; `others-` for `otherTools`; `large-` for `realTools` and GitHub's API.
 * A report set is held out: reading its misses, or choosing a change by its score, makes it a tuning set.
 */
export type RequestSet = `${'' | 'others-' | 'large-'}${'tuning' | 'report'}`;

/** Each request of a set, with the tools that would serve it. */
export function readRequests(set: RequestSet): { request: string; right: string[] }[] {
  return readFileSync(path.join(projectRoot, `tests/fixtures/tool-search/${set}.txt`), 'utf8')
    .split('\n')
    .filter((line) => line && !line.startsWith('#'))
    .map((line) => line.split(' | '))
    .map(([request, right]) => ({ request, right: right.split(' ') }));
}

/** For each request of a set, the place of the best right tool: 1 is first, and Infinity is not found. */
export function placesOf(tools: ProxyTool[], set: RequestSet): number[] {
  return readRequests(set).map(
    ({ request, right }) =>
      rankTools(tools, request).findIndex(({ tool }) => right.includes(tool)) + 1 || Infinity,
  );
}
