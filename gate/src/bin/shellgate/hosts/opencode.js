import { askGate, backstop } from "./agent/shim.js"; // not installed
/** @type {import("@opencode-ai/plugin").Plugin} */
export const Shellgate = async ({ directory }) => {
  let shell = process.env.SHELL;
  // The user's own commands and terminals ask for variables too, and are left alone.
  const modelsCalls = new Set();
  return {
    config: async (config) => {
      if ("shell" in config && typeof config.shell === "string") shell = config.shell;
    },
    "tool.execute.before": async ({ tool, callID }, { args }) => {
      askGate({ tool_name: tool, tool_input: args, cwd: directory, shell });
      if (tool === "bash") modelsCalls.add(callID);
    },
    "shell.env": async ({ callID }, { env }) => {
      if (!modelsCalls.delete(callID)) return;
      Object.assign(env, backstop(directory, env.PATH ?? process.env.PATH));
    },
  };
};
