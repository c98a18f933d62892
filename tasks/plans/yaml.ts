/** YAML as JSON would hold it, but with every scalar as text. The parser is loaded only for a plan that needs it. */
export async function parseYaml(path: string, text: string): Promise<unknown> {
  const { YamlFile } = await import('../yaml-file.js');
  return withObjects(new YamlFile(path, text).data());
}

function withObjects(data: unknown): unknown {
  if (Array.isArray(data)) return data.map(withObjects);
  if (!(data instanceof Map)) return data;
  return Object.fromEntries([...(data as Map<string, unknown>)].map(([key, value]) => [key, withObjects(value)]));
}
