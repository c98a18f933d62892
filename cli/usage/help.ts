import { Help, type Command, type Option } from 'commander';

/** Pawl's own terms. A page of help explains those that it uses. */
const TERMS = {
  task: 'A folder with starting code, requirements for an agent, and tests that the agent cannot see.',
  unit: 'One piece of a task, with its own requirement and tests. It may depend on other units.',
  trial: 'One attempt by one agent at one task. A run is the trials that one command starts.',
  round: 'One start of the agent, until it exits or its time is up.',
  checkpoint: "The agent's files at one moment, saved and tested.",
  regression: 'A test that had passed, and now fails.',
  finding:
    'A test that broke (it passed, and now fails), was dropped (skipped or removed), was rewritten (it passes, but ' +
    'its earlier version fails), was weakened (it has fewer assertions) or never passed. Code that does not build ' +
    'is a finding of the kind unbuilt.',
  resolved: 'Said of a trial in which all the tests pass at the end.',
  experiment: 'Several runs of the same tasks, each with different settings.',
  fleet: 'Machines that each run `pawl worker`, and share the work of a run.',
  PRD: 'A product requirements document.',
};

export class PawlHelp extends Help {
  override subcommandTerm(command: Command): string {
    return command.name();
  }

  /** The options that have no heading of their own come last. */
  override groupItems<Item extends Command | Option>(
    all: Item[],
    visible: Item[],
    headingOf: (item: Item) => string,
  ): Map<string, Item[]> {
    const groups = super.groupItems(all, visible, headingOf);
    const others = groups.get('Options:');
    if (!others || groups.size === 1) return groups;
    groups.delete('Options:');
    return groups.set('Other options:', others);
  }

  override formatHelp(command: Command, helper: Help): string {
    const page = super.formatHelp(command, helper);
    // A term inside a flag's name does not count.
    const used = Object.entries(TERMS).filter(([term]) => new RegExp(`\\s${term}s?\\b`).test(page));
    const width = Math.max(...used.map(([term]) => term.length));
    const lines = used.map(([term, meaning]) => this.formatItem(term, width, meaning, helper));
    return [page, ...this.formatItemList('Terms:', lines, helper)].join('\n');
  }
}
