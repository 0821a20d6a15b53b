// For each {path, clip, times} of a GLB with no textures: where PlayCanvas puts each named node.
const { answerAll, bytesOf, load } = require("./asking.cjs");

function application(pc) {
  const canvas = { id: "none", width: 1, height: 1, getBoundingClientRect: () => ({ width: 1, height: 1 }) };
  const app = new pc.AppBase(canvas);
  app.init(Object.assign(new pc.AppOptions(), {
    graphicsDevice: new pc.NullGraphicsDevice(canvas),
    componentSystems: [pc.RenderComponentSystem, pc.AnimComponentSystem],
    resourceHandlers: [pc.ContainerHandler, pc.RenderHandler, pc.MaterialHandler, pc.AnimationHandler],
  }));
  return app;
}

let app;
answerAll(async ({ path: file, clip, times }) => {
  const pc = await load("playcanvas/build/playcanvas.mjs");
  app ??= application(pc);
  const asset = new pc.Asset(file, "container", { url: file, filename: file, contents: bytesOf(file).buffer });
  await new Promise((resolve, reject) => {
    asset.once("load", resolve);
    asset.once("error", reject);
    app.assets.add(asset);
    app.assets.load(asset);
  });
  const top = asset.resource.instantiateRenderEntity();
  app.root.addChild(top);
  const tracks = asset.resource.animations.map(({ resource }) => resource);
  const answer = { joints: {}, clips: tracks.map(({ name }) => name) };
  top.addComponent("anim").assignAnimation("playing", tracks.find(({ name }) => name === clip), undefined, 1, false);
  top.anim.update(0);
  let now = 0;
  const nodes = new Map(top.find(() => true).map((node) => [node.name, node]));
  for (const time of times) {
    top.anim.update(time - now);
    now = time;
    for (const [name, node] of nodes) (answer.joints[name] ??= []).push(node.getPosition().toArray());
  }
  top.destroy();
  return answer;
});
