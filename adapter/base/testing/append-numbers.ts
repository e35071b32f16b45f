import { JsonStore } from '../json-store.js';

const [file, name] = process.argv.slice(2);
const store = new JsonStore({ file, version: 1, empty: [], isValid: Array.isArray, report: console.error });
await Promise.all(Array.from({ length: 20 }, (_, index) => store.update((list) => [...list, `${name}${index}`])));
