import { type Action, ACTIONS } from './search/actions.ts';
import { entriesOf, type Entry } from './search/fields.ts';
import { Reader } from './search/readings.ts';
import { readRequest } from './search/request.ts';
import { type Match, TermIndex } from './search/term-index.ts';
import type { ProxyTool } from './toolbox.ts';

/** How much a tool gains when the request accounts for every word of its name. */
const NAME_COVERAGE_WEIGHT = 1;
/** How much a tool gains when it has two words of the request side by side. */
const PHRASE_WEIGHT = 0.25;
/** How much a tool gains when it does what the request's verb asks for. */
const ACTION_WEIGHT = 0.15;
/** How much a tool that deletes loses when nothing of the kind was asked for. */
const UNASKED_DELETE_PENALTY = 0.2;
/** What a tool gains from its source: from the average match there, and from the best one for each clue. */
const SOURCE_AVERAGE_WEIGHT = 1.2;
const SOURCE_BEST_WEIGHT = 0.3;
/** Imagined tools that match nothing, so that a tiny source does not get a high average by chance. */
const SOURCE_PADDING = 3;
/** How much a tool loses for each better one that matched the same terms, to leave room for other readings. */
const SAMENESS_PENALTY = 0.08;
/** The same for each better one of its source, times that source's share of all tools: a large API matches anything. */
const CROWDING_PENALTY = 0.05;
/** How surely a request that speaks of several things, and changes none, means "list". */
const PLURAL_TRUST = 0.8;

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);
const bestFirst = (left: { score: number }, right: { score: number }): number => right.score - left.score;

function add<Key>(totals: Map<Key, number>, key: Key, amount: number): number {
  const total = (totals.get(key) ?? 0) + amount;
  totals.set(key, total);
  return total;
}

function raise<Key>(highest: Map<Key, number>, key: Key, amount: number): void {
  highest.set(key, Math.max(amount, highest.get(key) ?? 0));
}

/** How well the wording of a tool fits, beyond having the terms: a factor of 1 or more. */
function wordingFit(
  { fields, ownName }: Entry,
  meant: Map<string, number>,
  next: Map<string, string | undefined>,
): number {
  const coverage = sum(ownName.map((term) => meant.get(term) ?? 0)) / (ownName.length || 1);
  const sharesPhrase = Object.values(fields).some((terms) =>
    terms.some((term, at) => at + 1 < terms.length && next.get(term) === terms[at + 1]),
  );
  return 1 + NAME_COVERAGE_WEIGHT * coverage + (sharesPhrase ? PHRASE_WEIGHT : 0);
}

function actionFit({ action }: Entry, asked: Map<Action, number>): number {
  const agreement = action ? (asked.get(action) ?? 0) : 0.5;
  return 1 + ACTION_WEIGHT * agreement - (action === 'delete' ? UNASKED_DELETE_PENALTY * (1 - agreement) : 0);
}

class Ranking {
  readonly #sources: Map<string, ProxyTool[]>;
  readonly #size: number;
  readonly #index: TermIndex;
  readonly #reader: Reader;

  constructor(tools: readonly ProxyTool[]) {
    this.#size = tools.length;
    this.#sources = Map.groupBy(tools, ({ source }) => source);
    this.#index = new TermIndex([...this.#sources.values()].flatMap(entriesOf));
    this.#reader = new Reader(this.#index.postings);
  }

  rank(query: string): ProxyTool[] {
    const { clues, terms, speaksOfMany } = readRequest(query);
    const next = new Map(terms.map((term, at) => [term, terms[at + 1]]));
    const meant = new Map<string, number>();
    const actions = new Map<Action, number>();
    const matches = clues.map((clue) => {
      const readings = this.#reader.readings(clue);
      for (const [term, trust] of readings) {
        raise(meant, term, trust);
        const action = ACTIONS.get(term);
        if (action) raise(actions, action, clue.leads ? trust : trust / 2);
      }
      return this.#index.matches(clue, readings);
    });
    const changes = actions.entries().some(([action, trust]) => action !== 'read' && trust > 0.5);
    if (speaksOfMany && !changes) raise(meant, 'list', PLURAL_TRUST);
    const sourceScores = this.#sourceScores(matches);
    const [seen, crowds] = [new Map<string, number>(), new Map<string, number>()];
    const crowding = ({ source }: ProxyTool): number =>
      Math.min(1, add(crowds, source, (CROWDING_PENALTY * this.#sizeOf(source)) / this.#size));
    return [...Map.groupBy(matches.flat(), ({ entry }) => entry)]
      .map(([entry, found]) => {
        const own = sum(found.map(({ score }) => score)) * wordingFit(entry, meant, next);
        const score = (own + (sourceScores.get(entry.tool.source) ?? 0)) * actionFit(entry, actions);
        return { tool: entry.tool, score, terms: found.map(({ term }) => term).join() };
      })
      .sort(bestFirst)
      .map(({ tool, score, terms }) => ({ tool, score: score / (1 + add(seen, terms, SAMENESS_PENALTY)) }))
      .sort(bestFirst)
      .map(({ tool, score }) => ({ tool, score: score / (1 + crowding(tool)) }))
      .sort(bestFirst)
      .map(({ tool }) => tool);
  }

  #sizeOf(source: string): number {
    return this.#sources.get(source)?.length ?? 0;
  }

  /** How much each source is about the request. */
  #sourceScores(matchesByClue: Match[][]): Map<string, number> {
    const totals = new Map<string, number>();
    for (const matches of matchesByClue) {
      for (const [source, found] of Map.groupBy(matches, ({ entry }) => entry.tool.source)) {
        const scores = found.map(({ score }) => score);
        const average = sum(scores) / (this.#sizeOf(source) + SOURCE_PADDING);
        const best = scores.reduce((left, right) => Math.max(left, right));
        add(totals, source, SOURCE_AVERAGE_WEIGHT * average + SOURCE_BEST_WEIGHT * best);
      }
    }
    return totals;
  }
}

const rankings = new WeakMap<readonly ProxyTool[], Ranking>();

/** The tools that match a name or a described need, best first. The index lives as long as the array. */
export function rankTools(tools: readonly ProxyTool[], query: string): ProxyTool[] {
  const ranking = rankings.get(tools) ?? new Ranking(tools);
  rankings.set(tools, ranking);
  const named = tools.filter(({ name, tool }) => [name, tool].includes(query.trim()));
  return [...new Set([...named, ...ranking.rank(query)])];
}
