// Finds a Python that can run the server, in a fixed order that is logged.
import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { promisify } from "node:util";
import * as vscode from "vscode";

const PROBE = "import sys; assert sys.version_info >= (3, 11), sys.version; sys.stdout.buffer.write(sys.executable.encode())";
const VERSIONED = ["3.14", "3.13", "3.12", "3.11"].map((version) => [`python${version}`]);
const ON_PATH = process.platform === "win32" ? [["py", "-3"], ["python"], ["python3"]] : [["python3"], ["python"], ...VERSIONED];

interface PythonExtension {
  environments: { getActiveEnvironmentPath(): { path: string } };
}

export async function findPython(log: vscode.LogOutputChannel): Promise<string | undefined> {
  for await (const [source, command] of candidates(log)) {
    try {
      const python = await output([...command, "-I", "-c", PROBE]);
      log.info(`Using ${python}, from ${source}`);
      return python;
    } catch (error) {
      log.info(`Cannot use ${command.join(" ")}, from ${source}: ${String(error).trim().split("\n").pop()}`);
      if (source === "handoff.pythonPath") {
        void vscode.window.showWarningMessage("handoff.pythonPath is not a Python 3.11 or later, so it is ignored.");
      }
    }
  }
  return undefined;
}

async function* candidates(log: vscode.LogOutputChannel): AsyncGenerator<[string, string[]]> {
  const configured = vscode.workspace.getConfiguration("handoff").get<string>("pythonPath");
  if (configured) {
    yield ["handoff.pythonPath", [configured.replace(/^~(?=[/\\])/, homedir())]];
  }
  try {
    const api = await vscode.extensions.getExtension<PythonExtension>("ms-python.python")?.activate();
    if (api) {
      yield ["the Python extension", [api.environments.getActiveEnvironmentPath().path]];
    }
  } catch (error) {
    log.info(`The Python extension did not answer: ${String(error)}`);
  }
  for (const command of ON_PATH) {
    yield ["PATH", command];
  }
  const managed = await output(["uv", "python", "find", "--no-project", ">=3.11"]).catch(() => "");
  if (managed) {
    yield ["uv", [managed]];
  }
}

async function output([file = "", ...args]: string[]): Promise<string> {
  // Not in the workspace: Windows would prefer a python.exe that lies there.
  const { stdout } = await promisify(execFile)(file, args, { cwd: __dirname, timeout: 15_000, windowsHide: true });
  return stdout.trim();
}
