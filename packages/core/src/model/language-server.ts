/** The language servers that can answer for one language, and what their answers depend on. */
export interface LanguageServers {
  /** In order of preference. */
  readonly servers: readonly Server[];
  /** The files besides sources that decide how names resolve. */
  readonly settings: RegExp;
  /** The files that mark a folder which the server has to be told about. */
  readonly roots?: RegExp;
  /** The protocol's name for a file's language. */
  languageId(path: string): string;
}

export interface Server {
  readonly program: string;
  readonly args: readonly string[];
  /** What `--version` has to print, for a program that is a server only in some releases. */
  readonly version?: RegExp;
  readonly env?: Readonly<Record<string, string>>;
  readonly initializationOptions?: object;
  /** The notification by which it says that it has loaded the workspace, if progress alone does not tell. */
  readonly ready?: { readonly method: string; test(params: Record<string, unknown> | undefined): boolean };
}
