#!/usr/bin/env node
// The `shellgate` command of the npm package. The hook that `install` writes does not go through it.

const { spawnSync } = require("node:child_process");
const { findBinary } = require("../binary.js");

/**
 * A host lets a command run after any status but 2, in case somebody makes this their hook.
 * @param {string} cause
 * @returns {never}
 */
function fail(cause) {
  process.stderr.write(`shellgate: ${cause}\n`);
  process.exit(2);
}

const binary =
  findBinary() ??
  fail(
    `no binary for ${process.platform} on ${process.arch} is installed. Install shellgate again ` +
      "with its optional dependencies, or build it with cargo.",
  );
const { status, signal, error } = spawnSync(binary, process.argv.slice(2), { stdio: "inherit" });
process.exitCode = status ?? fail(`${binary} failed: ${error?.message ?? signal}`);
