// For each {path, clip, times} of an FBX or BVH file: where three.js puts each named node, and some vertices.
const { answerAll, bytesOf, load } = require("./asking.cjs");

const MOST_POINTS = 300;

async function openFbx(THREE, file, answer) {
  const { FBXLoader } = await load("three/examples/jsm/loaders/FBXLoader.js");
  const images = new Set();
  const textures = { path: "", setPath() {}, load: (url) => images.add(url) && new THREE.Texture() }; // Node decodes none.
  const scene = new FBXLoader(new THREE.LoadingManager().addHandler(/./, textures)).parse(bytesOf(file).buffer, "");
  answer.images = [...images].filter((url) => url.startsWith("blob:")).length;
  return [scene, scene.animations];
}

async function openBvh(THREE, file) {
  const { BVHLoader } = await load("three/examples/jsm/loaders/BVHLoader.js");
  const { skeleton, clip } = new BVHLoader().parse(Buffer.from(bytesOf(file)).toString());
  return [new THREE.Group().add(skeleton.bones[0]), [clip]];
}

function somePoints(THREE, mesh) {
  const { count } = mesh.geometry.attributes.position;
  const step = Math.ceil(count / MOST_POINTS);
  const place = (_, number) => mesh.getVertexPosition(number * step, new THREE.Vector3()).applyMatrix4(mesh.matrixWorld);
  return Array.from({ length: Math.floor(count / step) }, place).map((point) => point.toArray());
}

answerAll(async ({ path: file, clip, times }) => {
  const THREE = await load("three/build/three.module.js");
  const answer = { joints: {}, points: [], images: 0 };
  const [scene, clips] = await (file.endsWith(".bvh") ? openBvh : openFbx)(THREE, file, answer);
  answer.clips = clips.map(({ name }) => name);
  const mixer = new THREE.AnimationMixer(scene);
  const action = mixer.clipAction(clips.find(({ name }) => name === clip) ?? clips[0]).setLoop(THREE.LoopOnce);
  action.clampWhenFinished = true;
  for (const time of times) {
    action.reset().play();
    mixer.setTime(time);
    scene.updateMatrixWorld(true);
    const [places, points] = [{}, []];
    scene.traverse((node) => {
      places[node.userData.originalName ?? node.name] ??= node.getWorldPosition(new THREE.Vector3()).toArray();
      if (node.isMesh) points.push(...somePoints(THREE, node));
    });
    for (const [name, place] of Object.entries(places)) (answer.joints[name] ??= []).push(place);
    answer.points.push(points);
  }
  return answer;
});
