import type { ThreadItem } from '#protocol/v2';

export type Command = Extract<ThreadItem, { type: 'commandExecution' }>;

/** About as much as the engine shows a model of one command's output. The end is kept, since verdicts come last. */
const MAX_OUTPUT_LENGTH = 16_000;
const MAX_COMMAND_LENGTH = 1000;

/** What the model is told of a command that ended after its turn. */
export function receiptText({ command, processId, exitCode, aggregatedOutput }: Command): string {
  const output = aggregatedOutput ?? '';
  const ending = exitCode === null ? 'has ended' : `exited with code ${exitCode}`;
  return [
    `A command that you left running, with session ID ${processId}, ${ending}. Its session is closed.`,
    `Command: ${wholeCharacters(command.slice(0, MAX_COMMAND_LENGTH))}`,
    output.length > MAX_OUTPUT_LENGTH ? 'End of the output:' : 'Output:',
    wholeCharacters(output.slice(-MAX_OUTPUT_LENGTH)),
  ].join('\n');
}

/** The engine does not answer a request that holds half of a surrogate pair. */
const wholeCharacters = (text: string): string => text.toWellFormed();
