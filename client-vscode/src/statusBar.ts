import * as vscode from "vscode";
import type { FolderStatus } from "./protocol";
import type { Server } from "./server";

/** Shown only while a handoff is pending. */
export function createStatusBar(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("pending", vscode.StatusBarAlignment.Left);
  item.name = "Handoff";

  function update(folders: FolderStatus[]): void {
    const waiting = folders.filter(({ pending, tied }) => pending ?? tied);
    const [first] = waiting;
    if (!first) {
      item.hide();
      return;
    }
    const problems = waiting.reduce((sum, { pending }) => sum + (pending?.problems ?? 0), 0);
    const count = waiting.reduce((sum, { tied }) => sum + (tied || 1), 0);
    item.text = `$(inbox) ${count > 1 ? `${count} handoffs` : "Handoff"}${problems ? ` $(warning) ${problems}` : ""}`;
    item.tooltip = [
      ...waiting.map(({ pending, tied }) => (pending ? `Pending: ${pending.summary ?? "a draft"}` : `${tied} handoffs tie`)),
      `${problems} ${problems === 1 ? "problem" : "problems"}. Click for the briefing.`,
    ].join("\n");
    item.command = { title: "Receive", command: "handoffs.receive", arguments: waiting.length > 1 ? [] : [{ folder: first.folder }] };
    item.show();
  }

  return vscode.Disposable.from(item, server.onStatus(update));
}
