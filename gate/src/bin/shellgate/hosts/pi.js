export default (pi) => {
  pi.on("tool_call", async ({ toolName, input }, { cwd }) => {
    const reason = judge({ tool_name: toolName, tool_input: input, cwd });
    return reason ? { block: true, reason } : undefined;
  });
};
