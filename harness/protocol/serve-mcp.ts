import { randomUUID } from 'node:crypto';
import type { Json, JsonObject } from '../base/json.js';
import { eachLine } from '../base/lines.js';
import type { Frame } from './frames.js';

/** Puts a question to the user, through the client, and gives the result. */
type Ask = (question: JsonObject) => Promise<Json | undefined>;

/** Makes this process an MCP server on stdio. `call` gives the result of a call to any of its tools. */
export function serveMcp(
  name: string,
  tools: JsonObject[],
  call: (input: Json | undefined, ask: Ask) => Promise<JsonObject>,
): void {
  const questions = new Map<unknown, (result: Json | undefined) => void>();
  const ask: Ask = (params) =>
    new Promise((resolve) => {
      const id = randomUUID();
      questions.set(id, resolve);
      send({ id, method: 'elicitation/create', params });
    });

  eachLine(process.stdin, (line) => {
    const { id, method, params, result } = JSON.parse(line) as Frame;
    if (method === 'initialize') {
      const serverInfo = { name, version: '1.0.0' };
      send({ id, result: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo } });
    } else if (method === 'tools/list') {
      send({ id, result: { tools } });
    } else if (method === 'tools/call') {
      void call(params?.arguments, ask).then((given) => send({ id, result: given }));
    } else if (method === undefined) {
      questions.get(id)?.(result);
    } else if (id !== undefined) {
      send({ id, error: { code: -32601, message: 'Method not found' } });
    }
  });
}

const send = (frame: Frame): void => console.log(JSON.stringify({ jsonrpc: '2.0', ...frame }));
