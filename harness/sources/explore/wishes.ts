import fc from 'fast-check';
import { EFFORTS } from './step.js';

/** Each action, and how often it is wished for. Earlier ones are simpler, and shrinking moves towards them. */
const WEIGHTS = {
  turn: 3,
  read: 1,
  rename: 1,
  pick: 3,
  start: 1,
  resume: 1,
  fork: 3,
  begin: 4,
  interrupt: 1,
  steer: 1,
  goal: 1,
  restart: 3,
};

const MAX_WISHES = 6;

export type Action = keyof typeof WEIGHTS;

/** An action with the choices that any action may need. `planSequence` fits it to the state that it meets. */
export interface Wish {
  action: Action;
  /** Picks among the chats that there are. */
  chat: number;
  /** Picks among the ways to do the action. */
  way: number;
  /** Picks one of the two models of a kind. */
  model: number;
  /** The kind of a new chat. For a chat that exists, whether to reach for the other kind. */
  gateway: boolean;
  effort: (typeof EFFORTS)[number];
}

export interface Wishes {
  /** Allows what only an adapter can do, such as moving an empty chat to a gateway model. */
  crossing: boolean;
  wishes: Wish[];
}

const ACTIONS = Object.entries(WEIGHTS).flatMap(([action, weight]) => Array<Action>(weight).fill(action as Action));

/** Wishes for native and gateway chats, or for native ones alone. */
export function anyWishes(gatewayChats = true): fc.Arbitrary<Wishes> {
  const perhaps = (...odds: boolean[]): fc.Arbitrary<boolean> => fc.constantFrom(false, ...(gatewayChats ? odds : []));
  const wish: fc.Arbitrary<Wish> = fc.record({
    action: fc.constantFrom(...ACTIONS),
    chat: fc.nat(5),
    way: fc.nat(11),
    model: fc.nat(1),
    gateway: perhaps(true, true),
    effort: fc.constantFrom(...EFFORTS),
  });
  const wishes = fc.array(wish, { minLength: 1, maxLength: MAX_WISHES, size: 'max' });
  // The extremes of these choices are no likelier to fail than the rest.
  return fc.noBias(fc.record({ crossing: perhaps(false, true), wishes }));
}
