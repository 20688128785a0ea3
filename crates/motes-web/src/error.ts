/** The kinds of failure. Later releases may add more. */
export type ErrorKind =
  | "compile"
  | "load"
  | "stale_handle"
  | "unknown_name"
  | "wrong_type"
  | "not_kept"
  | "invalid_argument"
  | "limit";

/** An error or a warning about an effect's text. */
export interface Diagnostic {
  message: string;
  file: string;
  /** From 1, if it has a place. */
  line?: number;
  column?: number;
  /** All of it, with the line that it is about. */
  text: string;
}

/** What a call throws when it fails, having changed nothing. Its message is fit to show to a user. */
export class MotesError extends Error {
  override name = "MotesError";

  constructor(
    readonly kind: ErrorKind,
    message: string,
    readonly diagnostics: Diagnostic[] = [],
  ) {
    super(message);
  }
}
