import { isObject, type JsonObject } from '../../base/json.js';
import { resolveReference } from './portable-schema.js';

/** Definitions that refer to each other can unfold to any size. */
const maxNodes = 1000;

/**
 * A schema in the few keywords that every server takes: each part has one type, and there are no references or
 * alternatives. It allows less than the original, since only the first of several alternatives is kept.
 */
export function simpleSchema(root: JsonObject): JsonObject {
  let nodes = 0;
  const simplify = (given: unknown, path: unknown[]): JsonObject => {
    if (!isObject(given)) return { type: 'string' };
    if (path.includes(given) || ++nodes > maxNodes) return { type: 'object' };
    const inner = (child: unknown): JsonObject => simplify(child, [...path, given]);
    const { $ref, description, properties, required, items, enum: values } = given;
    const words = description === undefined ? {} : { description };

    const branch = [given.anyOf, given.oneOf, given.allOf].flat().find((one) => isObject(one) && one.type !== 'null');
    const target = typeof $ref === 'string' ? resolveReference($ref, root) : branch;
    if (target && !properties) return { ...inner(target), ...words };

    const stated = [given.type].flat().find((type) => type !== 'null');
    const type = stated ?? (properties ? 'object' : items ? 'array' : 'string');
    if (type === 'array') return { type, ...words, items: inner([items].flat()[0]) };
    if (!isObject(properties)) return { type, ...words, enum: type === 'string' ? onlyStrings(values) : undefined };
    return {
      type,
      ...words,
      properties: Object.fromEntries(Object.entries(properties).map(([name, child]) => [name, inner(child)])),
      required: onlyStrings(required)?.filter((name) => Object.hasOwn(properties, name)),
    };
  };
  return simplify(root, []);
}

function onlyStrings(values: unknown): string[] | undefined {
  return Array.isArray(values) ? values.filter((value) => typeof value === 'string') : undefined;
}
