// Finds the native binary, which npm has installed as one of the optional packages.

const { optionalDependencies } = /** @type {{ optionalDependencies?: object }} */ (require("./package.json"));

/**
 * @returns {string | undefined} Its path, unless no package for this machine is installed.
 */
exports.findBinary = () => {
  const file = process.platform === "win32" ? "shellgate.exe" : "shellgate";
  for (const name of Object.keys(optionalDependencies ?? {})) {
    try {
      // Some package managers install those for other machines too.
      /** @type {{ os: string[], cpu: string[] }} */
      const { os, cpu } = require(`${name}/package.json`);
      if (os.includes(process.platform) && cpu.includes(process.arch)) {
        return require.resolve(`${name}/bin/${file}`);
      }
    } catch {
      // It is not installed.
    }
  }
  return undefined;
};
