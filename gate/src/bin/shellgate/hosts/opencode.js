export const Shellgate = async ({ directory }) => {
  let shell = process.env.SHELL;
  return {
    config: async (config) => {
      shell = config.shell ?? shell;
    },
    "tool.execute.before": async ({ tool }, { args }) => {
      const reason = judge({ tool_name: tool, tool_input: args, cwd: directory, shell });
      if (reason) throw new Error(reason);
    },
  };
};
