export const EFFORTS = ['medium', 'low', 'high'] as const;

/** `default` and `other` stand for the two native models of a run. */
export const MODELS = { native: ['default', 'other'], gateway: ['gw/alpha', 'gw/beta'] } as const;

/** Whether a chat is a native or a gateway one. */
export type Kind = keyof typeof MODELS;

export interface Choice {
  model?: string;
  effort?: string;
}

/** Where the rules say that a chat's requests go. What they leave to the engine is not stated. */
export interface Destination extends Choice {
  kind: Kind;
}

/** What a turn that is left running waits for. */
export const PAUSES = ['model', 'tool call', 'approval'] as const;
export type Pause = (typeof PAUSES)[number];

export const RESUMES = ['resume-null-model', 'resume-main-process'] as const;

/** One thing that the client does. Chats are named by the sequence that makes them. */
export type Step =
  | { do: 'restart' }
  | ({ chat: string } & (
      | ({ do: 'start' } & Choice)
      | ({ do: 'fork'; from: string; ephemeral?: boolean } & Choice)
      | { do: 'resume'; shape: (typeof RESUMES)[number]; effort?: string }
      | ({ do: 'turn'; pause?: Pause; inMode?: boolean; reaches: Destination } & Choice)
      | { do: 'finish'; agree: boolean }
      | { do: 'interrupt' | 'steer' | 'read' | 'rename' }
      | ({ do: 'pick'; refused?: boolean } & Choice)
      | ({ do: 'goal'; reaches: [Destination, Destination] } & Choice)
    ));

export interface Sequence {
  steps: Step[];
  /** False if a step has no direct twin. The destinations of its turns then judge it alone. */
  hasTwin: boolean;
}

export function describeStep(step: Step): string {
  const { do: action, chat = '', reaches, ...rest } = step as Step & { chat?: string; reaches?: unknown };
  const details = Object.entries(rest).flatMap(([key, value]) => {
    if (value === undefined || value === false) return [];
    return value === true ? key : `${key} ${String(value)}`;
  });
  return `${action} ${chat}${details.length > 0 ? `: ${details.join(', ')}` : ''}`.trim();
}
