// For each {path, clip, times} of a GLB: where Babylon.js puts each named node.
const { answerAll, bytesOf, load } = require("./asking.cjs");

const FRAMES_A_SECOND = 60; // whatever the file's rate

answerAll(async ({ path: file, clip, times }) => {
  const { NullEngine } = await load("@babylonjs/core/Engines/nullEngine.js");
  const { Scene } = await load("@babylonjs/core/scene.js");
  const { AppendSceneAsync } = await load("@babylonjs/core/Loading/sceneLoader.js");
  await load("@babylonjs/core/Materials/standardMaterial.js");
  await load("@babylonjs/loaders/glTF/2.0/glTFLoader.js");
  const scene = new Scene(new NullEngine());
  scene.useRightHandedSystem = true;
  const gltf = { skipMaterials: true, animationStartMode: 0 };
  await AppendSceneAsync(bytesOf(file), scene, { pluginExtension: ".glb", pluginOptions: { gltf } });
  const answer = { joints: {}, clips: scene.animationGroups.map(({ name }) => name) };
  const group = scene.getAnimationGroupByName(clip).start(false).pause();
  const nodes = new Map([...scene.meshes, ...scene.transformNodes].map((node) => [node.name, node]));
  for (const time of times) {
    group.goToFrame(time * FRAMES_A_SECOND);
    for (const [name, node] of nodes) {
      (answer.joints[name] ??= []).push(node.computeWorldMatrix(true).getTranslation().asArray());
    }
  }
  return answer;
});
