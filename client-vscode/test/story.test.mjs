// One evening and the next morning.
import assert from "node:assert/strict";
import fs from "node:fs";
import { after, test } from "node:test";
import { eventually, Workbench } from "./workbench.mjs";

const ACTIVE = ".handoffs/handoff_active.md";
const code = await Workbench.start();
after(() => code.stop());
const project = code.project("app", { "src/auth.py": "def login(user):\n    return user.token\n" });
const lineOf = (text) => project.read(ACTIVE).split("\n").findIndex((line) => line.includes(text)) + 1;

test("a project without handoffs shows nothing and gets nothing", code.step("quiet", async () => {
  await code.open(project);
  await code.command("Handoff: Show Logs");
  await code.shows(".output-view .view-lines", /Using .*python/s);
  await code.page.waitForTimeout(5000);
  assert.equal(await code.page.locator('.notification-toast, [id="handoff-lsp.handoff-lsp.pending"]').count(), 0);
  assert.equal(await code.page.locator(".pane-header", { hasText: "Handoffs" }).count(), 0);
  assert.equal(project.git("status", "--porcelain", "--ignored"), "");
  await code.command("View: Toggle Panel Visibility");
}));

test("Create opens a draft that git has prefilled", code.step("draft", async () => {
  await code.command("Handoff: Create");
  await code.pick("Active handoff");
  await code.editorShows(/Add the login handler/);
  await code.find(".squiggly-error").waitFor();
  assert.match(project.read(".handoffs/MEMORY.md"), /\[Active handoff\]\(handoff_active\.md\)/);
}));

test("a short reference and a missing section each get a quick fix", code.step("edited", async () => {
  await code.replaceLine(3, "description: Session handoff — Login rate limit");
  await code.replaceLine(lineOf("exact command"), "Continue with the limiter tests");
  await code.replaceLine(lineOf("numbered list"), "1. Test `src/auth.py:2`");
  await code.replaceLine(lineOf("what the code will not"), "");
  await code.replaceLine(lineOf("## Key context"), "");
  await code.replaceLine(lineOf("what you were doing"), "Limiting logins 🚀 in PR #12");
  await code.quickFix("Replace with");
  await code.editorShows(/🚀 in PR https:\/\/github\.com\/acme\/app\/pull\/12/);
  await code.goTo(lineOf("## Restart command"));
  await code.quickFix("Add section");
  await code.editorShows(/what the code will not/);
  await code.replaceLine(lineOf("## Restart command") + 2, "None");
  await eventually(async () => assert.equal(await code.page.locator(".squiggly-error").count(), 0));
}));

test("saving stamps the citation that was typed", code.step("saved", async () => {
  await code.page.keyboard.press("Control+s");
  await eventually(() => assert.match(project.read(ACTIVE), /"src\/auth\.py:2":\{"path":"src\/auth\.py"/));
}));

test("Create asks before it replaces the pending handoff", code.step("kept", async () => {
  const before = project.read(ACTIVE);
  await code.command("Handoff: Create");
  await code.pick("Active handoff");
  await code.find(".monaco-dialog-box", "A handoff is pending").locator(".monaco-button", { hasText: "Cancel" }).click();
  await code.page.waitForTimeout(1000);
  assert.equal(project.read(ACTIVE), before);
}));

test("next morning, Review opens a read-only briefing", code.step("review", async () => {
  project.write("src/auth.py", `import time\n\n${project.read("src/auth.py")}`);
  await code.open(project);
  await code.find(".notification-toast", "Login rate limit").waitFor();
  await code.screenshot("prompt");
  await code.answer("Login rate limit", "Review");
  await code.editorShows(/src\/auth\.py:2 is now line 4/);
  await code.page.keyboard.type("x");
  await code.shows(".monaco-editor-overlaymessage", /read-only/);
  assert.ok(project.has(ACTIVE));
}));

test("Continue archives it and types the restart command without sending it", code.step("continued", async () => {
  project.write(ACTIVE, project.read(ACTIVE).replace("Continue with the limiter tests", "> sent\n> sent too"));
  await code.open(project);
  await code.answer("Login rate limit", "Continue");
  await code.answer("Restart command", "Type in Terminal");
  await code.shows(".xterm-rows", /\$ > sent > sent too/);
  assert.ok(!project.has(ACTIVE) && !project.has("sent"));
  assert.equal(project.archived().length, 1);
  assert.match(project.read(".handoffs/MEMORY.md"), /^- \[Archived handoff\]\(handoff_\d.*Login rate limit\n$/);
}));

test("Restore brings it back, and the server survives a restart", code.step("restored", async () => {
  await code.command("Handoff: Restore");
  await code.pick("Login rate limit");
  await eventually(() => assert.ok(project.has(ACTIVE)));
  await code.command("Handoff: Restart Server");
  await code.answer("Login rate limit", "Continue");
  await code.answer("Restart command", "Copy");
  await eventually(async () => assert.equal(await code.page.evaluate(() => navigator.clipboard.readText()), "> sent\n> sent too"));
}));

test("Set Up Agent works with only the extension, and outlives its folder", code.step("agent", async () => {
  await code.command("Handoff: Set Up Agent");
  await code.pick("Gemini CLI");
  const settings = await eventually(() => JSON.parse(fs.readFileSync(`${code.home}/.gemini/settings.json`, "utf8")));
  project.create({ summary: "For the hook", next: ["Ship it"] });
  await code.open(code.project("other", { "README.md": "# Other\n" }));
  fs.rmSync(code.extensions, { recursive: true });
  const event = JSON.stringify({ hook_event_name: "SessionStart", cwd: project.root });
  const output = project.shell(settings.hooks.SessionStart[0].hooks[0].command, event);
  assert.match(JSON.parse(output).hookSpecificOutput.additionalContext, /Ship it/);
}));
