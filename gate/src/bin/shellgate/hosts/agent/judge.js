import { spawnSync } from "node:child_process";

// The reason why a tool call may not run, if there is one. Any failure of the gate is a reason.
function judge(payload) {
  const options = { input: JSON.stringify(payload), encoding: "utf8", timeout: 30000 };
  const run = spawnSync(GATE[0], GATE.slice(1), options);
  if (run.status === 0 && !run.error) return undefined;
  const failure = run.error?.message ?? run.signal ?? `status ${run.status}`;
  return run.stderr?.trim() || `shellgate failed, so the call is blocked: ${failure}`;
}
