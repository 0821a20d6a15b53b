// What the judges for Node share: finding a package's files, and answering a list of questions.
const fs = require("fs");
const path = require("path");
const { pathToFileURL } = require("url");

// `import` does not look on NODE_PATH.
exports.load = (file) => import(pathToFileURL(module.paths.concat(require("module").globalPaths)
  .map((folder) => path.join(folder, file)).find(fs.existsSync)));

exports.bytesOf = (file) => new Uint8Array(fs.readFileSync(file));

// Reads a JSON list on standard input, and writes the answers to the file named by the argument.
exports.answerAll = async (answer) => {
  const answers = [];
  for (const question of JSON.parse(fs.readFileSync(0, "utf8"))) answers.push(await answer(question));
  fs.writeFileSync(process.argv[2], JSON.stringify(answers));
  process.exit(0);
};

globalThis.self = globalThis;
globalThis.ProgressEvent ??= class {};
