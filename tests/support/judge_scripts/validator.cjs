// Reads a JSON list of files on standard input, and writes each one's error codes to the file named by the argument.
const fs = require("fs");
const path = require("path");
const { validateBytes } = require("gltf-validator");

async function errorCodes(file) {
  const read = (name) => new Uint8Array(fs.readFileSync(name));
  const externalResourceFunction = async (uri) => read(path.resolve(path.dirname(file), decodeURIComponent(uri)));
  const { issues } = await validateBytes(read(file), { maxIssues: 0, externalResourceFunction });
  return issues.messages.filter(({ severity }) => severity === 0).map(({ code }) => code);
}

(async () => {
  const answers = [];
  for (const file of JSON.parse(fs.readFileSync(0, "utf8"))) answers.push(await errorCodes(file));
  fs.writeFileSync(process.argv[2], JSON.stringify(answers));
})();
