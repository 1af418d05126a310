const GATE = ["shellgate", "hook"]; // not installed
import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { delimiter } from "node:path";

/**
 * The gate's output. A denial throws its reason, and so does any failure.
 * @param {object} payload
 */
function askGate(payload) {
  const input = JSON.stringify(payload);
  const run = spawnSync(GATE[0], GATE.slice(1), { input, encoding: "utf8", timeout: 30000 });
  if (run.status === 0 && !run.error) return run.stdout;
  const failure = run.error?.message ?? run.signal ?? `status ${run.status}`;
  throw new Error(run.stderr?.trim() || `shellgate failed, so the call is blocked: ${failure}`);
}

/** @type {Map<string, string>} */
const sessions = new Map();

/**
 * The variables that put a shell behind the backstop, or none if the policy turns that off.
 * @param {string} cwd The folder in which the session began.
 * @param {string | undefined} path The PATH that the shell would get otherwise.
 */
function backstop(cwd, path) {
  const start = { hook_event_name: "SessionStart", session_id: randomUUID(), cwd };
  const session = sessions.get(cwd) ?? askGate(start);
  sessions.set(cwd, session);
  if (!session) return {};
  const { folder, startup } = JSON.parse(session);
  return { PATH: path ? folder + delimiter + path : folder, BASH_ENV: startup };
}
export { askGate, backstop }; // not installed
