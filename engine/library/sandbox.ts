/** A sandbox of your own: a program on this machine that starts a command and confines it. */
export interface Sandbox {
  readonly name: string;
  /** The program and its arguments that run `command` with this access, in the same folder and environment. */
  wrap(command: string[], access: Access): string[];
}

/** Paths are the host's, and the command must find each under the same name. */
export interface Access {
  /** Folders to keep out of sight, but for the writable and readable paths below them. */
  hidden: string[];
  readable: string[];
  writable: string[];
  /** Whether the command may reach the outside network. */
  network: boolean;
  /** An address on the host's loopback that it must reach in any case. */
  gatewayUrl: string | null;
}
