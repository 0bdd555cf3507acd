// Usage: node engines.js FILE.glb...
// Asserts that each file passes the Khronos validator, loads in three.js, and has a Recast path from Start to Goal.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import validator from 'gltf-validator';
import { init, NavMeshQuery } from 'recast-navigation';
import { generateSoloNavMesh } from 'recast-navigation/generators';
import { Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

// Stubs image decoding, which Node lacks. The validator and the Blender tests check the images.
globalThis.self = globalThis;
globalThis.createImageBitmap = async () => ({});

// Recast settings for an agent 1 m wide and 2 m tall. `cs` and `ch` are the voxel size in meters; other lengths are in voxels.
const NAVMESH_CONFIG = { cs: 0.125, ch: 0.1, walkableRadius: 4, walkableHeight: 20, walkableClimb: 4, walkableSlopeAngle: 45 };

async function assertValidGltf(bytes) {
  const { messages } = (await validator.validateBytes(bytes)).issues;
  // Three informational messages are expected: unused UVs (no material references the lightmap UVs, and
  // untextured ones reference none), empty nodes (Start and Goal), and unused tangents (exported for Godot).
  const isUnusedUvMessage = ({ code, pointer }) => code === 'UNUSED_OBJECT' && /TEXCOORD_\d$/.test(pointer);
  assert.deepEqual(messages.filter((message) => !isUnusedUvMessage(message) && !['NODE_EMPTY', 'UNUSED_MESH_TANGENT'].includes(message.code)), []);
}

// Returns the world-space positions and the triangle indices of every collision mesh in `scene`.
function collectCollisionGeometry(scene) {
  const positions = [], indices = [];
  // Door leaves have no collision suffix, so doors do not block the path.
  const collisionNodes = [];
  scene.updateMatrixWorld();
  scene.traverse((node) => /-(conv)?col$/.test(node.name) && collisionNodes.push(node));
  for (const collisionNode of collisionNodes) collisionNode.traverse(({ isMesh, geometry, matrixWorld }) => {
    if (!isMesh) return;
    if (collisionNode.name.startsWith('Geometry')) {
      assert.deepEqual(Object.keys(geometry.attributes).sort(), ['normal', 'position', 'tangent', 'uv', 'uv1']);
    }
    const baseVertex = positions.length / 3, { position } = geometry.attributes;
    for (const index of geometry.index.array) indices.push(baseVertex + index);
    for (let i = 0; i < position.count; i++) positions.push(...new Vector3().fromBufferAttribute(position, i).applyMatrix4(matrixWorld));
  });
  return [positions, indices];
}

function assertGoalReachable(scene) {
  const [start, goal] = ['Start', 'Goal'].map((name) => scene.getObjectByName(name).getWorldPosition(new Vector3()));
  const { navMesh } = generateSoloNavMesh(...collectCollisionGeometry(scene), NAVMESH_CONFIG);
  const queryOptions = { halfExtents: new Vector3(0.5, 0.5, 0.5), maxPathPolys: 50000, maxStraightPathPoints: 50000 };
  const { path } = new NavMeshQuery(navMesh, { maxNodes: 50000 }).computePath(start, goal, queryOptions);
  assert.ok(path.length > 0 && goal.distanceTo(path.at(-1)) < 0.6, 'the navmesh has no path from Start to Goal');
}

await init();
for (const filePath of process.argv.slice(2)) {
  console.log(filePath);
  const bytes = new Uint8Array(await readFile(filePath));
  await assertValidGltf(bytes);
  const { scene } = await new GLTFLoader().parseAsync(bytes.buffer, '');
  assert.match(scene.getObjectByName('Level').userData.anahori_preset, /^format = 3/);
  assertGoalReachable(scene);
}
