import { SaxesParser } from 'saxes';
import { spliced, type Splice } from './code-text.js';
import type { LanguageRules, Versions } from './ecosystem.js';

const RUNNER_PLUGIN = /<artifactId>\s*maven-(surefire|failsafe)-plugin\s*</;
/** A version, such as `junit.version`, is no setting: the solution's dependencies may refer to it. */
const RUNNER_PROPERTY =
  /^(?!.*[vV]ersion$)(skip(Tests|ITs)?|test|argLine|groups|excludedGroups|(maven\.test|surefire|junit)\..*|.*Tests)$/;
const TEST_FOLDERS = /^test(SourceDirectory|OutputDirectory|Resources)$/;

interface Element extends Splice {
  name: string;
  /** The path from the root. Where siblings repeat, a plugin or a profile is told apart by its id. */
  key: string;
  children: Element[];
}

export const mavenRules: LanguageRules = {
  runnerFiles: [
    ...['.mvn/', 'mvnw', 'gradlew', 'junit-platform.properties'],
    ...['org.junit.*', 'org.testng.*', 'org.apache.maven.surefire.*'].map((name) => `**/META-INF/services/${name}`),
  ],
  isTest: (path) => /(^|\/)src\/test\/(java|kotlin|groovy|scala|resources)\//.test(path),
  sharedFiles: [{ path: /(^|\/)pom\.xml$/, overrule: overrulePom }],
};

/** A plugin's version stays the agent's, since a solution may need a newer one. */
function overrulePom(versions: Versions): string {
  const [own, start, gold] = [parse(versions.own), parse(versions.start), parse(versions.gold)];
  if (!own) return versions.own;
  const [ownSettings, startSettings, goldSettings] = [settingsOf(own), settingsOf(start), settingsOf(gold)];
  const isAsStarted = (settings: Map<string, Element>, key: string): boolean =>
    settings.get(key)?.text.replace(/\s/g, '') === startSettings.get(key)?.text.replace(/\s/g, '');
  let text = versions.own;
  for (const key of new Set([...ownSettings.keys(), ...startSettings.keys()])) {
    if (isAsStarted(ownSettings, key) || !isAsStarted(goldSettings, key)) continue;
    const current = parse(text);
    if (current) text = spliced(text, restoring(key, current, start));
  }
  return text;
}

/** The change that gives an element its starting text, along with any of its parents that are gone. */
function restoring(key: string, own: Element, start: Element | undefined): Splice[] {
  const toward = (parent?: Element): Element | undefined =>
    parent?.children.find((child) => `${key}/`.startsWith(`${child.key}/`));
  const [ownChild, startChild] = [toward(own), toward(start)];
  if (ownChild?.key === key) return [{ ...ownChild, text: startChild?.text ?? '' }];
  if (ownChild) return restoring(key, ownChild, startChild);
  const alone = (element?: Element): string =>
    !element || element.key === key || element.name === 'plugin' || element.name === 'profile'
      ? (element?.text ?? '')
      : `<${element.name}>${alone(toward(element))}</${element.name}>`;
  const opened = own.text.replace(/\/>$/, `></${own.name}>`);
  const end = opened.lastIndexOf('</');
  return [{ ...own, text: opened.slice(0, end) + alone(startChild) + opened.slice(end) }];
}

function settingsOf(element: Element | undefined, found = new Map<string, Element>()): Map<string, Element> {
  const isRunner = element?.name === 'plugin' && RUNNER_PLUGIN.test(element.text);
  for (const child of element?.children ?? []) {
    const isSetting =
      (isRunner && /^(configuration|executions|dependencies)$/.test(child.name)) ||
      (element?.name === 'properties' && RUNNER_PROPERTY.test(child.name)) ||
      TEST_FOLDERS.test(child.name);
    if (isSetting) found.set(child.key, child);
    else settingsOf(child, found);
  }
  return found;
}

/** Gives nothing for a file that is not XML, which Maven will refuse by itself. */
function parse(xml: string): Element | undefined {
  const document: Element = { name: '', key: '', from: 0, to: 0, text: '', children: [] };
  const open = [document];
  const parser = new SaxesParser();
  parser.on('opentag', ({ name }) => {
    const element = { ...document, name, from: xml.lastIndexOf('<', parser.position - 1), children: [] };
    open.at(-1)?.children.push(element);
    open.push(element);
  });
  parser.on('closetag', () => {
    const element = open.pop() ?? document;
    Object.assign(element, { to: parser.position, text: xml.slice(element.from, parser.position) });
  });
  try {
    parser.write(xml).close();
  } catch {
    return undefined;
  }
  assignKeys(document);
  return document.children[0];
}

function assignKeys(parent: Element): void {
  for (const child of parent.children) {
    const idName = { plugin: 'artifactId', profile: 'id' }[child.name];
    const id = child.children.find(({ name }) => name === idName)?.text.replace(/<[^>]*>|\s/g, '');
    child.key = `${parent.key}/${child.name}${id ? `:${id}` : ''}`;
    assignKeys(child);
  }
}
