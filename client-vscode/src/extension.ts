import * as vscode from "vscode";
import { Comparison } from "./comparison";
import { withoutLinks } from "./dialogs";
import { HandoffsView } from "./handoffsView";
import type { Target } from "./protocol";
import { Server } from "./server";
import { createStatusBar } from "./statusBar";

let running: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("Handoff", { log: true });
  const server = (running = new Server(context, log));
  const view = new HandoffsView(server);
  const comparison = new Comparison(server);
  const revealView = () => vscode.commands.executeCommand("setContext", "handoffs.inUse", true);

  // The language client registers the server's own ids, `handoff.*`. These work before it has started, too.
  const actions: Record<string, (target: Target) => Thenable<unknown>> = {
    create: (target) => server.execute("handoff.guidedCreate", target),
    receive: (target) => server.execute("handoff.receive", target),
    resume: (target) => server.execute("handoff.resume", orViewed(target)),
    archive: (target) => server.execute("handoff.archive", orViewed(target)),
    restore: (target) => server.execute(target.uri ? "handoff.restore" : "handoff.guidedRestore", target),
    list: (target) => revealView().then(() => server.execute("handoff.choose", target)),
    open: (target) => server.execute("handoff.readInFull", target),
    compare: (target) => comparison.show(orViewed(target)),
    setUpAgent: (target) => server.execute("handoff.setUpAgent", target),
  };

  context.subscriptions.push(
    log,
    createStatusBar(server),
    vscode.window.registerTreeDataProvider("handoffs", view),
    vscode.workspace.registerTextDocumentContentProvider(Comparison.scheme, comparison),
    server.onStatus((folders) => {
      view.update(folders);
      if (folders.some(({ handoffs }) => handoffs > 0)) {
        void revealView();
      }
    }),
    ...Object.entries(actions).map(([name, action]) =>
      vscode.commands.registerCommand(`handoffs.${name}`, (given?: Target) => run(action, given)),
    ),
    vscode.commands.registerCommand("handoffs.restartServer", () => server.restart(true)),
    vscode.commands.registerCommand("handoffs.showLogs", () => log.show()),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("handoff.pythonPath") && server.restart(true)),
  );
  await server.restart(false);
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

async function run(action: (target: Target) => Thenable<unknown>, given: Target | undefined): Promise<void> {
  const target = given?.folder ? { folder: given.folder, uri: given.uri } : await currentFolder();
  try {
    await (target && action(target));
  } catch (error) {
    void vscode.window.showErrorMessage(withoutLinks((error as Error).message));
  }
}

function orViewed(target: Target): Target {
  return { ...target, viewing: vscode.window.activeTextEditor?.document.uri.toString() };
}

/** Undefined if the user cancels. */
async function currentFolder(): Promise<Target | undefined> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length < 2) {
    return {};
  }
  const editing = vscode.window.activeTextEditor?.document.uri;
  const folder = (editing && vscode.workspace.getWorkspaceFolder(editing)) ?? (await vscode.window.showWorkspaceFolderPick());
  return folder && { folder: folder.uri.toString() };
}
