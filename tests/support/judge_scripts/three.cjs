// For each {path, clip, times} of a glTF file: where three.js puts each node and each vertex.
const { answerAll, bytesOf, load } = require("./asking.cjs");

async function open(file) {
  const { GLTFLoader } = await load("three/examples/jsm/loaders/GLTFLoader.js");
  const { MeshoptDecoder } = await load("three/examples/jsm/libs/meshopt_decoder.module.js");
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).register((parser) => {
    parser.assignTexture = async () => null; // Node has no image decoder.
    return { name: "no_textures" };
  });
  return loader.parseAsync(bytesOf(file).buffer, "");
}

function meshesOf(node, nodes) {
  const own = node.children.filter((child) => !nodes.has(child)).flatMap((child) => meshesOf(child, nodes));
  return node.isMesh ? [node, ...own] : own;
}

function usedVertices({ geometry }) {
  const all = geometry.index ? new Set(geometry.index.array) : Array(geometry.attributes.position.count).keys();
  return [...all].sort((a, b) => a - b);
}

async function posed({ path: file, clip, times }) {
  const THREE = await load("three/build/three.module.js");
  const gltf = await open(file);
  const nodes = await gltf.parser.getDependencies("node");
  const meshes = nodes.flatMap((node) => meshesOf(node, new Set(nodes)));
  const mixer = new THREE.AnimationMixer(gltf.scene);
  const action = clip === null ? null : mixer.clipAction(gltf.animations.find(({ name }) => name === clip));
  const answer = { matrices: [], meshes: meshes.map(() => []) };
  const point = new THREE.Vector3();
  for (const time of times) {
    if (action) {
      action.clampWhenFinished = true;
      action.setLoop(THREE.LoopOnce).reset().play();
      mixer.setTime(time);
    }
    gltf.scene.updateMatrixWorld(true);
    answer.matrices.push(nodes.map((node) => node.matrixWorld.toArray()));
    meshes.forEach((mesh, number) => {
      const place = (vertex) => mesh.getVertexPosition(vertex, point).applyMatrix4(mesh.matrixWorld).toArray();
      answer.meshes[number].push(usedVertices(mesh).flatMap(place));
    });
  }
  return answer;
}

answerAll(posed);
