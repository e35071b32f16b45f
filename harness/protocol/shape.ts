import { readFileSync } from 'node:fs';
import path from 'node:path';
import { sha256 } from '../base/digests.js';
import { CannotRun } from '../base/errors.js';
import { type JsonObject, mapStrings, merge } from '../base/json.js';
import { packagePath } from '../base/paths.js';
import { readTrace } from './read-trace.js';
import type { FrameEntry, Header } from './trace-format.js';

/** One request as a client sends it, with `{{placeholders}}` for what varies. It is a trace of one frame. */
interface Shape {
  name: string;
  sha256: string;
  method: string;
  params: JsonObject | undefined;
  defaults: JsonObject;
}

/** A cache for the process: every case plays the same few files. */
const shapes = new Map<string, Shape>();

/** Loads `traces/<name>.jsonl`, or the file at an absolute path. */
export function loadShape(name: string): Shape {
  const shape = shapes.get(name) ?? readShape(name);
  shapes.set(name, shape);
  return shape;
}

function readShape(name: string): Shape {
  const file = path.isAbsolute(name) ? name : packagePath('traces', `${name}.jsonl`);
  const [header, request] = Array.from(readTrace(file), ({ entry }) => entry) as [Header, Partial<FrameEntry>?];
  const { method, params } = request?.frame ?? {};
  if (method === undefined) throw new CannotRun(`${file} holds no request. It needs a header line and one frame.`);
  return {
    name: path.isAbsolute(name) ? path.basename(name) : name,
    sha256: sha256(readFileSync(file)),
    method,
    params,
    defaults: header.defaults ?? {},
  };
}

/** The request's parameters, with values in place of its placeholders and `overrides` laid over them. */
export function fillShape(shape: Shape, values: JsonObject, overrides?: JsonObject): JsonObject | undefined {
  const filled = mapStrings(shape.params, (text) => {
    const name = placeholderIn(text);
    if (name === undefined) return text;
    const value = values[name] === undefined ? shape.defaults[name] : values[name];
    if (value === undefined) throw new CannotRun(`The request ${shape.name} needs a value for "${name}".`);
    return value;
  }) as JsonObject | undefined;
  return overrides === undefined ? filled : merge(filled ?? {}, overrides);
}

export const placeholderIn = (text: string): string | undefined => /^\{\{(\w+)\}\}$/.exec(text)?.[1];
