/**
 * Samples each subject `rounds` times, after one round that is thrown away. Subjects take turns, in a rotating order,
 * so that a machine that speeds up or slows down favours none.
 */
export async function sample<Name extends string, Subject, Value>(
  subjects: Record<Name, Subject>,
  rounds: number,
  take: (subject: Subject) => Promise<Value>,
): Promise<Record<Name, Value[]>> {
  const entries = Object.entries<Subject>(subjects).map(([name, subject]) => ({
    name,
    subject,
    values: [] as Value[],
  }));
  for (let round = 0; round <= rounds; round++) {
    const first = round % entries.length;
    for (const { subject, values } of [...entries.slice(first), ...entries.slice(0, first)]) {
      const value = await take(subject);
      if (round > 0) values.push(value);
    }
  }
  return Object.fromEntries(entries.map(({ name, values }) => [name, values])) as Record<Name, Value[]>;
}

/** One field of samples that have several. */
export const pluck = <Field extends string>(
  samples: Record<string, Record<Field, number>[]>,
  field: Field,
): Record<string, number[]> =>
  Object.fromEntries(Object.entries(samples).map(([name, values]) => [name, values.map((value) => value[field])]));

/** How many milliseconds an action takes. */
export async function elapsed(action: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await action();
  return performance.now() - started;
}
