import { BoundedMap } from '../../base/bounded-map.js';
import { type Exchange, mended, type Quirk, type Quirks } from '../../providers/kit/exchange.js';
import type { Upstream } from '../../providers/kit/provider-type.js';
import { numbersIn } from '../../providers/kit/read-refusal.js';
import type { Failure } from '../../responses/failure.js';
import type { TurnMemory } from './chat-memory.js';

/** A quirk with its limit, which is 1 for one that is no limit. */
type Found = [Quirk, number];
type Route = Pick<Exchange, 'provider' | 'model'>;

/** The quirks that have helped, by model, so that each costs one refused request in the life of a gateway. */
export class KnownQuirks {
  readonly #byModel = new BoundedMap<string, Found[]>(1024);

  of(route: Route, turn: TurnMemory): Map<Quirk, number> {
    return new Map([...(this.#byModel.get(keyOf(route)) ?? []), ...turn.quirks]);
  }

  /** Only a whole answer shows that they helped. One that was followed by the same refusal may not have. */
  remember(route: Route, turn: TurnMemory, quirks: Quirks): void {
    const lasting = [...quirks].filter(([quirk]) => !quirk.passing && !turn.doubted.has(quirk));
    if (lasting.length > 0) this.#byModel.set(keyOf(route), lasting);
    turn.quirks = quirks;
  }
}

function keyOf({ provider: { type, baseUrl }, model: { upstream } }: Route): string {
  return `${type} ${baseUrl} ${upstream}`;
}

/**
 * The quirk to allow for after a refusal of the request. One that reveals none is taken for an overflow if the sizes
 * fit one, and `failure` is changed to say so.
 */
export function quirkFor(upstream: Upstream, exchange: Exchange, failure: Failure): Found | undefined {
  if (failure.kind !== 'request' && failure.kind !== 'overflow') return undefined;
  const revealed = revealedQuirk(upstream, exchange, failure);
  // A server's own error is too weak a ground for a guess.
  if (revealed || failure.kind === 'overflow' || (failure.otherwise ?? 'denied') !== 'denied') return revealed;

  const tokens = exchange.passages.estimatedTokens;
  const [largest = 0, next = 0] = numbersIn(failure.complaint).sort((a, b) => b - a);
  const quotesSizes = next >= 2000 && largest > tokens / 2 && largest < tokens * 5;
  const isNearlyFull = tokens > 0.75 * exchange.window;
  const suspected = quotesSizes ? undefined : suspectedQuirk(upstream, exchange);
  if (quotesSizes || (isNearlyFull && !suspected)) failure.kind = 'overflow';
  return suspected;
}

/** The first quirk that a refusal shows, with the limit that it states, provided that it changes the request. */
function revealedQuirk(upstream: Upstream, exchange: Exchange, failure: Failure): Found | undefined {
  const candidates = upstream.quirks.flatMap((quirk): Found[] => {
    const { sign, makesRoom = false } = quirk;
    if (failure.kind === 'overflow' && !makesRoom) return [];
    const shown = sign instanceof RegExp ? sign.test(failure.complaint) : sign(failure.complaint, exchange);
    return shown ? [[quirk, Number(shown)]] : [];
  });
  return firstThatHelps(upstream, exchange, candidates);
}

/** For a refusal that names nothing we know: the things in a history that could otherwise fail every later turn. */
function suspectedQuirk(upstream: Upstream, exchange: Exchange): Found | undefined {
  const suspects = upstream.quirks.filter(({ suspect }) => suspect).map((quirk): Found => [quirk, 1]);
  return firstThatHelps(upstream, exchange, suspects);
}

function firstThatHelps(upstream: Upstream, exchange: Exchange, candidates: Found[]): Found | undefined {
  const bodyWith = (quirks: Quirks): string => JSON.stringify(upstream.body(mended({ ...exchange, quirks })));
  const { quirks } = exchange;
  const refused = bodyWith(quirks);
  return candidates.find(
    ([quirk, limit]) =>
      limit < (quirks.get(quirk) ?? Infinity) && bodyWith(new Map([...quirks, [quirk, limit]])) !== refused,
  );
}
