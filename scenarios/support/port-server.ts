// A stdio MCP server that binds a port, so that only one copy can run. The file in argv holds the port, which the first
// copy picks. The second argument is how many milliseconds it takes to end.
import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { serveMcp } from '../../harness/protocol/serve-mcp.js';

const [file = '', slowness] = process.argv.slice(2);
const end = (): unknown => setTimeout(() => process.exit(), Number(slowness));
process.on('SIGTERM', end);
process.stdin.on('end', end);

const server = createServer().listen(Number(await readFile(file, 'utf8').catch(() => 0)), '127.0.0.1');
await once(server, 'listening');
await writeFile(file, String((server.address() as AddressInfo).port));

const PING = { name: 'ping', inputSchema: { type: 'object', properties: {} }, annotations: { readOnlyHint: true } };
serveMcp('port', [PING], () => Promise.resolve({ content: [{ type: 'text', text: 'Pong.' }] }));
