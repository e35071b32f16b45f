import { BoundedMap } from '../../base/bounded-map.js';
import type { Model, Provider } from '../../config/provider-schema.js';
import { defaultWindow } from '../../models/rows/plain-row.js';
import { estimatedTokens } from '../../providers/answer.js';
import type { Exchange } from '../../providers/protocol.js';
import { protocols } from '../../providers/protocols.js';
import type { Quirk, Quirks } from '../../providers/quirk.js';
import type { Failure } from '../../responses/failure.js';
import type { TurnMemory } from './chat-memory.js';
import { providerBody } from './provider-request.js';
import { numbersIn } from './read-refusal.js';

/** The quirks that have helped, by model, so that each costs one refused request in the life of a gateway. */
export class KnownQuirks {
  readonly #byModel = new BoundedMap<string, [Quirk, number][]>(1024);

  of(provider: Provider, model: Model, turn: TurnMemory): Map<Quirk, number> {
    return new Map([...(this.#byModel.get(keyOf(provider, model)) ?? []), ...turn.quirks]);
  }

  /** Only a whole answer shows that they helped. One that was followed by the same refusal may not have. */
  remember({ provider, model, quirks }: Exchange, turn: TurnMemory): void {
    const lasting = [...quirks].filter(([quirk]) => !quirk.passing && !turn.doubted.has(quirk));
    if (lasting.length > 0) this.#byModel.set(keyOf(provider, model), lasting);
    turn.quirks = new Map(quirks);
  }
}

function keyOf({ type, baseUrl }: Provider, { upstream }: Model): string {
  return `${type} ${baseUrl} ${upstream}`;
}

/**
 * The quirk to allow for after a refusal of the request. One that reveals none is taken for an overflow if the sizes
 * fit one, and `failure` is changed to say so.
 */
export function quirkFor(exchange: Exchange, failure: Failure): [Quirk, number] | undefined {
  if (failure.kind !== 'request' && failure.kind !== 'overflow') return undefined;
  const revealed = revealedQuirk(exchange, failure);
  // A server's own error is too weak a ground for a guess.
  if (revealed || failure.kind === 'overflow' || (failure.otherwise ?? 'denied') !== 'denied') return revealed;

  const tokens = estimatedTokens(exchange);
  const [largest = 0, next = 0] = numbersIn(failure.complaint).sort((a, b) => b - a);
  const quotesSizes = next >= 2000 && largest > tokens / 2 && largest < tokens * 5;
  const isNearlyFull = tokens > 0.75 * (exchange.model.contextWindow ?? defaultWindow(exchange.provider));
  const suspected = quotesSizes ? undefined : suspectedQuirk(exchange);
  if (quotesSizes || (isNearlyFull && !suspected)) failure.kind = 'overflow';
  return suspected;
}

/** The first quirk that a refusal shows, with the limit that it states, provided that it changes the request. */
function revealedQuirk(exchange: Exchange, failure: Failure): [Quirk, number] | undefined {
  const candidates = protocols[exchange.provider.type].quirks.flatMap((quirk): [Quirk, number][] => {
    const { sign, makesRoom = false } = quirk;
    if (failure.kind === 'overflow' && !makesRoom) return [];
    const shown = sign instanceof RegExp ? sign.test(failure.complaint) : sign(failure.complaint, exchange);
    return shown ? [[quirk, Number(shown)]] : [];
  });
  return firstThatHelps(exchange, candidates);
}

/** For a refusal that names nothing we know: the things in a history that could otherwise fail every later turn. */
function suspectedQuirk(exchange: Exchange): [Quirk, number] | undefined {
  const suspects = protocols[exchange.provider.type].quirks.filter(({ suspect }) => suspect);
  return firstThatHelps(
    exchange,
    suspects.map((quirk) => [quirk, 1]),
  );
}

function firstThatHelps(exchange: Exchange, candidates: [Quirk, number][]): [Quirk, number] | undefined {
  const refused = providerBody(exchange);
  return candidates.find(([quirk, limit]) => {
    const quirks: Quirks = new Map([...exchange.quirks, [quirk, limit]]);
    return limit < (exchange.quirks.get(quirk) ?? Infinity) && providerBody({ ...exchange, quirks }) !== refused;
  });
}
