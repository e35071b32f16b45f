import type { JsonObject } from '../../base/json.js';
import { definitionOf, hasComposition, mapChildren } from './schema-children.js';

const budgetBytes = 5000;
const keptDepth = 3;

type Edit = (schema: JsonObject, depth: number) => JsonObject;

/** What the engine gives up, in this order, until a schema fits its budget. */
const sacrifices: Edit[] = [
  ({ description, ...schema }) => schema,
  (schema, depth) => {
    const { $defs, definitions, ...rest } = schema;
    if (definitionOf(schema)) return {};
    return depth === 0 ? rest : schema;
  },
  (schema, depth) => (depth >= keptDepth && isNested(schema) ? {} : schema),
  (schema) => (hasComposition(schema) ? {} : schema),
];

export function shrinkSchema(schema: JsonObject): JsonObject {
  for (const edit of sacrifices) {
    if (Buffer.byteLength(JSON.stringify(schema)) <= budgetBytes) break;
    schema = editAll(schema, edit, 0);
  }
  return schema;
}

function editAll(schema: JsonObject, edit: Edit, depth: number): JsonObject {
  const reachesDefinitions = edit === sacrifices[0];
  return mapChildren(edit(schema, depth), (child) => editAll(child as JsonObject, edit, depth + 1), reachesDefinitions);
}

function isNested(schema: JsonObject): boolean {
  return hasComposition(schema) || ['items', 'properties', 'additionalProperties', '$ref'].some((key) => key in schema);
}
