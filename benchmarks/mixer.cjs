// Reads a skeleton and its layers as JSON on standard input, plays them as additive actions of an AnimationMixer,
// and prints the quickest round of the clip and the skin matrices that it ends on.
const fs = require("fs");
const path = require("path");
const { pathToFileURL } = require("url");

const WARM_UP_MS = 300; // for the compiler
const ROUNDS = 40;

function build(THREE, { parents, translations, joints, times, layers }) {
  const root = new THREE.Object3D();
  const bones = translations.map((translation, node) => {
    const bone = new THREE.Bone();
    bone.name = `node${node}`;
    bone.position.fromArray(translation);
    return bone;
  });
  bones.forEach((bone, node) => (bones[parents[node]] ?? root).add(bone));
  root.updateMatrixWorld();
  const mixer = new THREE.AnimationMixer(root);
  for (const layer of layers) {
    const tracks = Object.entries(layer).map(
      ([node, turns]) => new THREE.QuaternionKeyframeTrack(`node${node}.quaternion`, times, turns),
    );
    mixer.clipAction(new THREE.AnimationClip("", 1, tracks, THREE.AdditiveAnimationBlendMode)).play();
  }
  return { root, mixer, skeleton: new THREE.Skeleton(joints.map((node) => bones[node])) };
}

async function main() {
  // `import` does not look on NODE_PATH, and `require.resolve` does.
  const THREE = await import(pathToFileURL(path.join(path.dirname(require.resolve("three")), "three.module.js")));
  const question = JSON.parse(fs.readFileSync(0, "utf8"));
  const { root, mixer, skeleton } = build(THREE, question);

  function round() {
    const start = performance.now();
    for (let frame = 0; frame < question.frames; frame++) {
      mixer.update(1 / question.frames);
      root.updateMatrixWorld();
      skeleton.update();
    }
    return performance.now() - start;
  }

  mixer.update(1 - 1 / question.frames);
  for (let spent = 0; spent < WARM_UP_MS; ) spent += round();
  const seconds = Math.min(...Array.from({ length: ROUNDS }, round)) / 1000;
  console.log(JSON.stringify({ revision: THREE.REVISION, seconds, skinMatrices: [...skeleton.boneMatrices] }));
}

main();
