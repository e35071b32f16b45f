/** Keeps the state that rules have about it. Only the rule knows its state's class, and the state goes with its holder. */
export class StateHolder {
  readonly #states = new Map<unknown, unknown>();

  stateOf<State>(Kept: new () => State): State {
    if (!this.#states.has(Kept)) this.#states.set(Kept, new Kept());
    return this.#states.get(Kept) as State;
  }
}
