// For each {path, clip, times}, a VRM avatar and a .vrma: where three-vrm puts each node, and each expression's weight.
const { answerAll, bytesOf, load } = require("./asking.cjs");

answerAll(async ({ path: avatar, clip: animation, times }) => {
  const THREE = await load("three/build/three.module.js");
  const { GLTFLoader } = await load("three/examples/jsm/loaders/GLTFLoader.js");
  const { VRMCoreLoaderPlugin } = await load("@pixiv/three-vrm-core/lib/three-vrm-core.module.js");
  const { VRMAnimationLoaderPlugin, createVRMAnimationClip } = await load(
    "@pixiv/three-vrm-animation/lib/three-vrm-animation.module.js",
  );
  const open = (file, Plugin) =>
    new GLTFLoader()
      .register((parser) => {
        parser.assignTexture = async () => null; // Node has no image decoder.
        return new Plugin(parser);
      })
      .parseAsync(bytesOf(file).buffer, "");
  const gltf = await open(avatar, VRMCoreLoaderPlugin);
  const [vrm, nodes] = [gltf.userData.vrmCore, await gltf.parser.getDependencies("node")];
  const { vrmAnimations } = (await open(animation, VRMAnimationLoaderPlugin)).userData;
  const mixer = new THREE.AnimationMixer(vrm.scene);
  mixer.clipAction(createVRMAnimationClip(vrmAnimations[0], vrm)).play();
  const answer = { places: [], expressions: {} };
  for (const time of times) {
    mixer.setTime(time);
    vrm.humanoid.update();
    answer.places.push(nodes.map((node) => node.getWorldPosition(new THREE.Vector3()).toArray()));
    for (const { expressionName, weight } of vrm.expressionManager?.expressions ?? []) {
      (answer.expressions[expressionName] ??= []).push(weight);
    }
  }
  return answer;
});
