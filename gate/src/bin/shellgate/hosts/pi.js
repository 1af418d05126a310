import { askGate, backstop } from "./agent/shim.js"; // not installed
/** @type {import("@earendil-works/pi-coding-agent").ExtensionFactory} */
export default (pi) => {
  // The tools inherit the client's variables. Those are changed only while a turn's tools run, so
  // that the user's own commands are left alone. A project's copy of this file shares the record.
  const shared = /** @type {{ shellgateOuter?: NodeJS.ProcessEnv }} */ (globalThis);
  let isBehindBackstop = false;

  pi.on("tool_call", async ({ toolName, input }, { cwd }) => {
    try {
      askGate({ tool_name: toolName, tool_input: input, cwd });
      if (!isBehindBackstop && ["bash", "powershell"].includes(toolName)) {
        const { PATH, BASH_ENV } = process.env;
        shared.shellgateOuter ??= { PATH, BASH_ENV };
        Object.assign(process.env, backstop(cwd, PATH));
        isBehindBackstop = true;
      }
    } catch (error) {
      return { block: true, reason: error instanceof Error ? error.message : String(error) };
    }
  });

  pi.on("turn_end", () => {
    for (const [name, value] of Object.entries(shared.shellgateOuter ?? {})) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
    delete shared.shellgateOuter;
    isBehindBackstop = false;
  });
};
