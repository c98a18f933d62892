import type Docker from 'dockerode';

/** Minor versions of the engine's API: Docker 18.09 has BuildKit, 20.10 reads its flags, and 23 makes it the default. */
const [HAS_BUILDKIT, READS_FLAGS, DEFAULTS_TO_BUILDKIT] = [39, 41, 42];
const NAMES_FRONTEND = /^(#.*\n)*#\s*syntax\s*=/i;
/** What the classic builder cannot read, and the first API whose own frontend can. */
const FEATURES: [name: string, pattern: RegExp, since: number][] = [
  [
    'a here-document',
    /^\s*(RUN|COPY|ADD)\s(?:[^'"\n]|'[^'\n]*'|"[^"\n]*")*?(?<=\s\d?)<<-?["']?[A-Za-z_]/im,
    DEFAULTS_TO_BUILDKIT,
  ],
  ['COPY --link', /^\s*(COPY|ADD)\s+(--\S+\s+)*--link\b/im, DEFAULTS_TO_BUILDKIT],
  ['RUN --mount', /^\s*RUN\s+--mount=/im, READS_FLAGS],
  ['COPY --chmod', /^\s*(COPY|ADD)\s+(--\S+\s+)*--chmod=/im, READS_FLAGS],
  ['a platform argument', /\$\{?(TARGET|BUILD)(PLATFORM|ARCH|OS)\b/, HAS_BUILDKIT],
];

/** BuildKit builds where it is the engine's default, or where the Dockerfile needs it. `fault` says why nothing can. */
export function chooseBuilder(
  { ApiVersion, Version, Components = [] }: Docker.DockerVersion,
  path: string,
  dockerfile: string,
): { useBuildKit: boolean; fault?: string } {
  // Podman has a builder of its own, which reads all of these.
  if (Components.some(({ Name }) => /podman/i.test(Name))) return { useBuildKit: false };
  const api = Number(ApiVersion.split('.')[1]);
  const text = dockerfile.replace(/\\[ \t]*\r?\n/g, ' ');
  const used = FEATURES.filter(([, pattern]) => pattern.test(text));
  const [lacking] = used.find(([, , since]) => api < (NAMES_FRONTEND.test(text) ? HAS_BUILDKIT : since)) ?? [];
  if (!lacking) return { useBuildKit: api >= DEFAULTS_TO_BUILDKIT || used.length > 0 };
  const fault = `${path} uses ${lacking}, which needs a newer BuildKit than Docker ${Version} has. Update the engine to Docker 23 or later`;
  return { useBuildKit: false, fault };
}
