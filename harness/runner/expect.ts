import { expect } from 'expect';
import { type ModelRequest, toolName } from '../mock/script/model-request.js';
import type { Turn } from './stage/chat.js';

type Destination = Partial<Pick<ModelRequest, 'to' | 'model' | 'effort'>>;

declare module 'expect' {
  interface Matchers<R> {
    /** The turn completed, and every one of its model requests went there. */
    toReachUpstream(expected: Destination): R;
    /** The request shows the model this tool, named `name` or `namespace.name`. */
    toShowTool(name: string): R;
  }
}

expect.extend({
  toReachUpstream({ status, error, requests }: Turn, expected: Destination) {
    if (status !== 'completed' || requests.length === 0) {
      const cause = error ? `: ${error.message}` : '.';
      return { pass: false, message: () => `The turn was ${status} after ${requests.length} model requests${cause}` };
    }
    const wrong = requests.flatMap((request) =>
      (Object.keys(expected) as (keyof Destination)[])
        .filter((field) => request[field] !== expected[field])
        .map((field) => `"${field}" is ${JSON.stringify(request[field])}, not ${JSON.stringify(expected[field])}`),
    );
    const found = wrong.length === 0 ? `all is as in ${JSON.stringify(expected)}` : [...new Set(wrong)].join('; ');
    return { pass: wrong.length === 0, message: () => `In the request to the model, ${found}.` };
  },

  toShowTool(request: ModelRequest, name: string) {
    const names = request.tools.map(toolName);
    const pass = names.includes(name);
    return {
      pass,
      message: () =>
        `The tool ${name} is ${pass ? 'shown to' : 'hidden from'} the model, which sees ${names.join(', ')}.`,
    };
  },
});

export { expect };
