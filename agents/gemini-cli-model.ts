/** The models that Gemini CLI renames as it sends a request, whatever its settings say, and their tiers. */
const RENAMED = new Map([
  ['gemini-3-flash', 'flash'],
  ['gemini-3.5-flash', 'flash'],
  ['gemini-3.1-flash-lite', 'flash-lite'],
]);

/** Settings that keep Gemini CLI from replacing a model by a newer one, or by another when a call fails. */
export function pinnedModel(model: string | null): object {
  if (!model?.startsWith('gemini-')) return {};
  const tier = RENAMED.get(model);
  // The name goes into a URL, which drops a tab. With one it escapes the renaming, and still gets Gemini 3's tools.
  const name = tier ? model.replace('flash', '\tflash') : model;
  const chain = [{ model: name, isLastResort: true, actions: {}, stateTransitions: {} }];
  return {
    experimental: { dynamicModelConfiguration: true },
    modelConfigs: {
      modelIdResolutions: { [model]: { default: name, contexts: [] } },
      modelChains: { preview: chain, default: chain, lite: chain },
      ...(tier && {
        customAliases: { [name]: { extends: 'chat-base-3', modelConfig: { model: name } } },
        modelDefinitions: { [name]: { tier, family: 'gemini-3', features: { multimodalToolUse: true } } },
      }),
    },
  };
}
