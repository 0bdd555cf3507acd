// Usage: node schema.js SCHEMA.json PRESET.json...
// Asserts that the schema accepts each preset, and rejects it with an invalid `grid` or `step`.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import Ajv from 'ajv';

const [schema, ...presets] = process.argv.slice(2).map((filePath) => JSON.parse(readFileSync(filePath)));
const validatePreset = new Ajv().compile(schema);
assert.ok(presets.length > 0);
for (const preset of presets) {
  assert.ok(validatePreset(preset), JSON.stringify(validatePreset.errors));
  assert.ok(!validatePreset({ ...preset, grid: { width: 0 } }));
  assert.ok(!validatePreset({ ...preset, step: [{ kind: 'walk', algorithm: 'prim' }] }));
}
