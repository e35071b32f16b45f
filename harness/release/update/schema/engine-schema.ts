import { CannotRun, messageOf } from '../../../base/errors.js';
import type { Engine } from '../../../engines/resolve-engine.js';
import { schemaDocument } from '../../../engines/run-engine.js';
import { Form, type SchemaNode } from './form.js';

export type Part = 'params' | 'result';

/** The protocol as one engine describes it. */
export interface EngineSchema {
  document: SchemaNode;
  /** Every request and notification, of both directions. */
  methods: Map<string, Partial<Record<Part, Form>>>;
}

const UNIONS = ['ClientRequest', 'ClientNotification', 'ServerRequest', 'ServerNotification'];

/** The schema does not say which type answers a method. These are named after neither the method nor its parameters. */
const IRREGULAR_RESULTS: Record<string, string> = {
  'account/logout': 'LogoutAccountResponse',
  'config/batchWrite': 'ConfigWriteResponse',
  'config/mcpServer/reload': 'McpServerRefreshResponse',
  'config/value/write': 'ConfigWriteResponse',
};

export async function engineSchema(engine: Engine): Promise<EngineSchema> {
  const document = await schemaDocument(engine.path).catch((error: unknown) => {
    throw new CannotRun(`Codex ${engine.version} gives no JSON Schema: ${messageOf(error)}. Try a later release.`);
  });
  return parseSchema(document as SchemaNode);
}

export function parseSchema(document: SchemaNode): EngineSchema {
  const definitions = document.definitions ?? {};
  const reference = (name: string): SchemaNode | undefined => {
    if (Object.hasOwn(definitions.v2 ?? {}, name)) return { $ref: `#/definitions/v2/${name}` };
    return Object.hasOwn(definitions, name) ? { $ref: `#/definitions/${name}` } : undefined;
  };

  const methods: EngineSchema['methods'] = new Map();
  for (const { properties = {} } of UNIONS.flatMap((union) => definitions[union]?.oneOf ?? [])) {
    const method = properties.method?.enum?.[0] as string;
    const params = properties.params && new Form(document, properties.params, `${method} params`);
    const result = resultNames(method, params).map(reference).find(Boolean);
    methods.set(method, { params, result: properties.id && result && new Form(document, result, `${method} result`) });
  }
  return { document, methods };
}

const resultNames = (method: string, params: Form | undefined): string[] => [
  IRREGULAR_RESULTS[method] ?? '',
  params?.name.replace(/^(?:Nullable)?(\w+)Params$/, '$1Response') ?? '',
  `${method.replace(/(?:^|\/)(\w)/g, (_, initial: string) => initial.toUpperCase())}Response`,
];
