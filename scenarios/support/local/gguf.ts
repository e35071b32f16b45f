// The file format that llama.cpp and Ollama load: https://github.com/ggml-org/ggml/blob/master/docs/gguf.md

/** A whole number is written as a uint32, and any other as a float32. */
export type Metadata = Record<string, string | number | boolean | string[] | number[]>;

export interface Tensor {
  name: string;
  shape: number[];
  data: Float32Array;
}

const VERSION = 3;
const ALIGNMENT = 32;
const TYPES = { uint32: 4, int32: 5, float32: 6, bool: 7, string: 8, array: 9 };
const FLOAT32_TENSOR = 0;

export function encodeGguf(metadata: Metadata, tensors: Tensor[]): Buffer {
  const entries = Object.entries(metadata);
  const contents = tensors.map(({ data }) => aligned(bytesOf(data)));
  const offsetOf = (index: number): number => contents.slice(0, index).reduce((sum, { length }) => sum + length, 0);
  const header = Buffer.concat([
    Buffer.from('GGUF'),
    uint32(VERSION),
    uint64(tensors.length),
    uint64(entries.length),
    ...entries.flatMap(([key, value]) => [text(key), typed(value)]),
    ...tensors.flatMap(({ name, shape }, index) => [
      text(name),
      uint32(shape.length),
      ...shape.map(uint64),
      uint32(FLOAT32_TENSOR),
      uint64(offsetOf(index)),
    ]),
  ]);
  return Buffer.concat([aligned(header), ...contents]);
}

function typed(value: Metadata[string]): Buffer {
  const tagged = (type: number, ...parts: Buffer[]): Buffer => Buffer.concat([uint32(type), ...parts]);
  if (typeof value === 'string') return tagged(TYPES.string, text(value));
  if (typeof value === 'boolean') return tagged(TYPES.bool, Buffer.of(Number(value)));
  if (typeof value === 'number') {
    return Number.isInteger(value)
      ? tagged(TYPES.uint32, uint32(value))
      : tagged(TYPES.float32, bytesOf(Float32Array.of(value)));
  }
  const members = Buffer.concat(value.map((member) => (typeof member === 'string' ? text(member) : uint32(member))));
  return tagged(
    TYPES.array,
    uint32(typeof value[0] === 'string' ? TYPES.string : TYPES.int32),
    uint64(value.length),
    members,
  );
}

const bytesOf = ({ buffer }: ArrayBufferView): Buffer => Buffer.from(buffer);
const uint32 = (value: number): Buffer => bytesOf(Uint32Array.of(value));
const uint64 = (value: number): Buffer => bytesOf(BigUint64Array.of(BigInt(value)));
const text = (value: string): Buffer => Buffer.concat([uint64(Buffer.byteLength(value)), Buffer.from(value)]);
const aligned = (bytes: Buffer): Buffer => Buffer.concat([bytes, Buffer.alloc(-bytes.length & (ALIGNMENT - 1))]);
