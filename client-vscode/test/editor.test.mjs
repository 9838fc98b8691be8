// The view, the status bar, links, pickers, and the cases in which the extension must stay off.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { eventually, Workbench } from "./workbench.mjs";

const STATUS = '[id="handoff-lsp.handoff-lsp.pending"]';
const ROW = '.pane:has(.pane-header:has-text("Handoffs")) .monaco-list-row';
const source = (name) => Array.from({ length: 60 }, (_, line) => `def ${name}_${line + 1}(request): return check(request)\n`).join("");

describe("with a pending handoff", async () => {
  const code = await Workbench.start({ settings: { "handoff.promptOnOpen": false, "workbench.colorTheme": "Default Dark Modern" } });
  after(() => code.stop());
  const project = code.project("app", { "src/auth.py": source("auth"), "src/limits.py": source("limit"), "src/legacy.py": source("old") });

  before(async () => {
    const rest = { task: "Adding a token bucket to the login handler", command: "Continue with the limiter tests" };
    project.create({ ...rest, summary: "Design the limiter", done: ["The design"], next: ["Build the limiter"], context: "None" });
    project.create({
      ...rest,
      summary: "Login rate limit",
      done: ["Built the limiter in `src/limits.py`"],
      next: ["Call the limiter from `src/auth.py:42`", "Remove the old check in `src/legacy.py`"],
      context: ["The clock is injected, because tests freeze time"],
    });
    project.write("src/auth.py", "import time\n".repeat(15) + source("auth"));
    project.git("mv", "src/limits.py", "src/rate_limit.py");
    project.git("rm", "-q", "src/legacy.py");
    project.git("commit", "-qam", "Tidy the auth module");
    await code.open(project);
  });

  test("the status bar counts its problems, and opens the briefing", code.step("status-bar", async () => {
    await code.shows(STATUS, /Handoff\s+3/);
    await code.find(STATUS).click();
    await code.editorShows(/src\/legacy\.py is gone/);
    await code.shows(".codelens-decoration", /Proceed with task.*List all handoffs/s);
  }));

  test("the view lists pending first, then history", code.step("briefing", async () => {
    await code.find(".pane-header", "Handoffs").click();
    await code.shows(ROW, /Login rate limit.*main.*History.*Design the limiter/s);
    await code.screenshot("view");
    await code.pointAt("auth.py");
    await code.shows(".monaco-hover", /def auth_42/);
  }));

  test("an open briefing follows the repository", code.step("refreshed", async () => {
    project.write("src/auth.py", "import os\n" + project.read("src/auth.py"));
    await code.editorShows(/is now line 58/);
  }));

  test("its preview has no image and no command link", code.step("preview", async () => {
    const hostile = "![x](https://example.com/x.png) [run](command:workbench.action.closeWindow)";
    project.write(".handoffs/handoff_active.md", project.read(".handoffs/handoff_active.md").replace("The clock", hostile));
    await code.editorShows(/closeWindow/);
    await code.command("Markdown: Open Preview to the Side");
    const preview = code.page.frameLocator("iframe.webview").frameLocator("#active-frame");
    await preview.locator("h2", { hasText: "Key Context" }).waitFor();
    assert.equal(await preview.locator('img, a[href^="command:"]').count(), 0);
    await code.screenshot("preview-dark");
    await code.command("Preferences: Toggle between Light/Dark Themes");
    await preview.locator("body.vscode-light").waitFor();
  }));

  test("a click on a citation lands on the moved line", code.step("moved-line", async () => {
    await code.command("View: Close All Editors");
    await code.find(ROW, "Login rate limit").click();
    await eventually(async () => {
      const point = await code.pointAt("auth.py");
      await code.page.keyboard.down("Control");
      await code.page.mouse.click(...point);
      await code.page.keyboard.up("Control");
      await code.find(".tab.active", "auth.py").waitFor({ timeout: 3000 });
    });
    await code.shows('[id="status.editor.selection"]', /Ln 58,/);
  }));

  test("a diagnostic's code opens its explanation", code.step("explanation", async () => {
    await code.command("Problems: Focus on Problems View");
    await code.find(".markers-panel .monaco-list-row a", "missing-file").click();
    await code.editorShows(/## missing-file.*only planned/);
    await code.command("View: Toggle Panel Visibility");
  }));

  const inline = async (row, label) => {
    await code.find(ROW, row).hover();
    await code.find(ROW, row).locator(`[aria-label^="${label}"]`).click();
  };

  test("the view compares it with the previous handoff", code.step("comparison", async () => {
    await inline("Login rate limit", "Compare with Previous");
    await code.shows(".monaco-diff-editor .view-lines", /Design the limiter.*Login rate limit/s);
  }));

  test("archiving keeps unsaved edits", code.step("archived", async () => {
    await code.command("View: Close All Editors");
    await inline("Login rate limit", "Open File");
    await code.editorShows(/In-progress task/);
    await code.replaceLine(9, "Typed, and never saved");
    await code.find(".tab.dirty").waitFor();
    await code.screenshot("unsaved");
    await code.find(".codelens-decoration a", "Archive").click();
    await eventually(() => assert.match(project.read(`.handoffs/${project.archived()[0]}`), /Typed, and never saved/));
    await code.find(STATUS).waitFor({ state: "hidden" });
    await code.find(".tab", "handoff_active.md").waitFor({ state: "hidden" });
    assert.ok(!project.has(".handoffs/handoff_active.md"));
  }));

  test("BMAD handoffs that tie bring a picker", code.step("picked", async () => {
    const text = (task) => `# Handoff\n\n## Work Just Completed\n\nDesign\n\n## Your Task\n\n${task}\n`;
    const name = (agent) => `.serena/memories/${agent}-handoff-2025-10-20-143000.md`;
    await code.open(code.project("bmad", { [name("dev")]: text("Build the API"), [name("sm")]: text("Draft the stories") }));
    await code.command("Handoff: Receive");
    await code.shows(".quick-input-list .monaco-list-row", /dev-handoff.*sm-handoff/s);
    await code.screenshot("tie");
    await code.pick("sm-handoff");
    await code.editorShows(/Draft the stories.*missing: Success Criteria/s);
  }));

  test("the empty view offers Create", code.step("empty-view", async () => {
    await code.open(code.project("empty", { "README.md": "# Empty\n" }));
    await code.command("Handoff: List");
    await code.find(".pane-header", "Handoffs").click();
    await code.find(".welcome-view .monaco-button", "Create Handoff").click();
    await code.shows(".quick-input-list .monaco-list-row", /Active handoff/);
  }));
});

const PENDING = { "HANDOFF.md": "# Handoff\n\n## Next\n\n- Ship it\n" };

test("without Python it says how to get one", async (context) => {
  const code = await Workbench.start({ python: false });
  context.after(() => code.stop());
  await code.open(code.project("app", PENDING));
  await code.step("no-python", () => code.shows(".notification-toast", /needs Python 3\.11/))();
});

test("it stays off in Restricted Mode", async (context) => {
  const code = await Workbench.start({ trusted: false, settings: { "security.workspace.trust.startupPrompt": "never" } });
  context.after(() => code.stop());
  await code.open(code.project("app", PENDING));
  await code.step("restricted", async () => {
    await code.shows(".statusbar", /Restricted Mode/);
    await code.page.waitForTimeout(10_000);
    assert.equal(await code.page.locator(`${STATUS}, .notification-toast`).count(), 0);
  })();
});
