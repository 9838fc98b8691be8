// The shapes that the server sends. docs/editors.md describes them.

export interface Handoff {
  path: string;
  name: string;
  format: string | null;
  state: "pending" | "resumed" | "archived" | "replaced" | "superseded";
  created: string;
  summary: string | null;
  branch: string | null;
  uri: string;
  age: string;
}

export interface FolderStatus {
  folder: string;
  handoffs: number;
  tied: number;
  pending: { uri: string; summary: string | null; problems: number } | null;
}

/** What a command acts on: one handoff, or a folder's pending one. */
export interface Target {
  folder?: string;
  uri?: string;
  viewing?: string;
}

export interface Prompt {
  title: string;
  text: string;
  line: string;
}
