// Draws what the server asks for. Which question comes when is the server's business.
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import type { Prompt } from "./protocol";

const OPEN_CHAT = "workbench.action.chat.open";

export function registerDialogs(client: LanguageClient): void {
  client.onRequest("handoff/pick", async ({ title, items }: { title: string; items: vscode.QuickPickItem[] }) => {
    const picked = await vscode.window.showQuickPick(items, { placeHolder: title, matchOnDescription: true });
    return picked ? items.indexOf(picked) : null;
  });
  client.onRequest("handoff/confirm", async ({ question, action }: { question: string; action: string }) => {
    return (await vscode.window.showWarningMessage(question, { modal: true }, action)) === action;
  });
  client.onRequest("handoff/save", async ({ uri }: { uri: string }) => {
    const document = vscode.workspace.textDocuments.find((each) => each.uri.toString() === vscode.Uri.parse(uri).toString());
    return document?.isDirty ? await document.save() : true;
  });
  client.onNotification("handoff/moved", ({ from }: { from: string }) => void closeTabs(vscode.Uri.parse(from)));
  client.onNotification("handoff/prompt", (prompt: Prompt) => void handOver(prompt));
}

/** A notification would make `[text](command:…)` a link that runs the command. */
export function withoutLinks(message: string): string {
  return message.replaceAll("](", "] (");
}

/** Saving a tab that was left open would bring the handoff back. */
async function closeTabs(uri: vscode.Uri): Promise<void> {
  const tabs = vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .filter(({ input, isDirty }) => !isDirty && input instanceof vscode.TabInputText && input.uri.toString() === uri.toString());
  await vscode.window.tabGroups.close(tabs);
}

/** The prompt is filled in, and never submitted. */
async function handOver({ title, text, line }: Prompt): Promise<void> {
  const hasChat =
    (await vscode.commands.getCommands()).includes(OPEN_CHAT) &&
    !vscode.workspace.getConfiguration("chat").get("disableAIFeatures");
  const destinations = ["Copy", "Type in Terminal", ...(hasChat ? ["Type in Chat"] : [])];
  const answer = await vscode.window.showInformationMessage(`${title}: ${withoutLinks(line)}`, ...destinations);
  if (answer === "Copy") {
    await vscode.env.clipboard.writeText(text);
  } else if (answer === "Type in Terminal") {
    const terminal = vscode.window.activeTerminal ?? vscode.window.createTerminal();
    terminal.show();
    terminal.sendText(line, false);
  } else if (answer) {
    await vscode.commands.executeCommand(OPEN_CHAT, { query: text, isPartialQuery: true });
  }
}
