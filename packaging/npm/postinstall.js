// Puts the native binary in the command's place, so that a hook which finds `shellgate` on PATH
// starts no Node.js. The command works without this step.

const { linkSync, renameSync } = require("node:fs");
const { findBinary } = require("./binary.js");

// On Windows, and under other package managers, a wrapper hands the command's file to Node.js.
const isLinked =
  process.platform !== "win32" &&
  process.env.npm_config_global === "true" &&
  process.env.npm_config_user_agent?.startsWith("npm/");
const binary = findBinary();

if (isLinked && binary) {
  try {
    linkSync(binary, "bin/native");
    renameSync("bin/native", "bin/shellgate");
  } catch (error) {
    process.stderr.write(`shellgate will start through Node.js: ${error}\n`);
  }
}
