import { copy, type Findings } from './findings.js';
import { indentOf } from './lines.js';
import type { Confidence, OutputReader } from './reader.js';
import { recordStreams } from './tap-results.js';
import { identity, parseGluedPoint, parseHeading, parseTapPlan, parsePoint, unescape } from './tap-syntax.js';
import type { Block, TapPoint } from './tap-syntax.js';
import { TapTree } from './tap-tree.js';

const SUBTEST_INDENT = 4;
const INTRODUCTION = '# Subtest: ';
const MAX_DEPTH = 32;
const DETAIL = /^(type|failureType|exitCode|operator): '?(\w{1,40})/;
const BATS_DIAGNOSTIC = /^# \((?:in test file|from function) /;

function isFramed(stream: Block): boolean {
  return stream.declared || (stream.plan !== null && stream.points.length > 0);
}

/** A lone `ok` or `1..5` in a log is no stream. */
function isStream(stream: Block): boolean {
  return isFramed(stream) || stream.points.some(({ number, verdict }) => number !== null || verdict === 'failed');
}

/** Reads TAP 12 to 14, as node:test, tape, Vitest, bats and others print it. */
export class TapReader implements OutputReader {
  private readonly tree: TapTree;
  private heading = '';
  private inDiagnostics = false;
  /** The point on the line before, which a YAML block or braced subtests may follow. */
  private previous: { point: TapPoint; depth: number; opensBrace: boolean } | null = null;
  private yaml: { point: TapPoint; indent: number } | null = null;

  constructor(private readonly findings: Findings) {
    this.tree = new TapTree(findings);
  }

  line(line: string): void {
    const indent = indentOf(line);
    const text = line.slice(indent);
    if (this.readYaml(text, indent)) return;

    const depth = Math.min(Math.ceil(indent / SUBTEST_INDENT), MAX_DEPTH);
    const { previous } = this;
    this.previous = null;
    if (previous && text === '---' && indent > 0) this.yaml = { point: previous.point, indent };
    if (previous?.opensBrace && depth > previous.depth && text !== '---') {
      this.tree.openBrace(previous.depth, previous.point);
    }
    if (!this.readPoint(text, depth)) this.readFrame(text, depth);
  }

  end(): Confidence {
    this.tree.closeBelow(0);
    const { streams } = this.tree;
    const framed = streams.some(isFramed);
    // Beside a real stream, a plan with no results is a runner that died at once.
    const real = streams.filter((stream) => isStream(stream) || (framed && stream.plan !== null));
    recordStreams(real, this.findings);
    return framed ? 'certain' : real.length > 0 ? 'hints' : 'none';
  }

  private readYaml(text: string, indent: number): boolean {
    const { yaml } = this;
    if (!yaml) return false;
    if (indent < yaml.indent || (indent === yaml.indent && text === '...')) this.yaml = null;
    if (indent < yaml.indent) return false;

    // tape indents its keys by two more spaces; at that depth other runners have the text of a message.
    const [, key, value] = DETAIL.exec(text) ?? [];
    if (key && value && indent === yaml.indent + (key === 'operator' ? 2 : 0)) {
      yaml.point.details[key] ??= copy(value);
    }
    return true;
  }

  private readPoint(text: string, depth: number): boolean {
    if (!text.includes('ok')) return false;
    const whole = parsePoint(text);
    const glued = this.gluedPoint(text);
    const point = glued?.verdict === 'failed' ? glued : (whole ?? glued);
    if (!point) return false;

    point.name = this.findings.keep(point.name);
    if (point.glued) depth = 0;
    if (depth === 0) point.heading = this.keptHeading();
    this.tree.point(depth, point);
    this.previous = { point, depth, opensBrace: point.dashed && text.endsWith(' {') };
    this.inDiagnostics = false;
    return true;
  }

  /** Prose is full of `ok`, so a result in mid-line counts only if it is due or contradicts an earlier one. */
  private gluedPoint(text: string): TapPoint | null {
    const { stream } = this.tree;
    if (!stream || stream.introduces) return null;
    const last = stream.points.at(-1);
    const due = last?.number ? last.number + 1 : stream.points.length + 1;
    const point = parseGluedPoint(text, due);
    if (!point || point.number === null || (point.verdict !== 'failed' && parseHeading(text) !== null)) return null;
    return point.number === due || stream.seen.has(identity(point)) ? point : null;
  }

  private keptHeading(): string {
    const kept = this.tree.stream?.points.at(-1)?.heading;
    return kept === this.heading ? kept : this.findings.keep(this.heading);
  }

  private readFrame(text: string, depth: number): void {
    const plan = parseTapPlan(text);
    if (plan !== null) {
      this.tree.plan(depth, plan);
    } else if (text.includes(INTRODUCTION)) {
      this.readIntroduction(text, depth);
    } else if (text.startsWith('#')) {
      if (depth === 0) this.readComment(text);
    } else if (depth === 0 && /TAP version 1\d$/.test(text)) {
      this.tree.startStream(true);
      this.heading = '';
    } else if (/^bail out!/i.test(text)) {
      this.findings.gap('', `the TAP stream stopped: ${text}`);
    }
  }

  private readIntroduction(text: string, depth: number): void {
    const start = text.indexOf(INTRODUCTION);
    // `node --test` turns what a test prints into comments.
    if (start > 0 && text.startsWith('#')) return;
    const indent = start - text.slice(0, start).trimEnd().length;
    const realDepth = start === 0 ? depth : Math.min(Math.floor(indent / SUBTEST_INDENT), MAX_DEPTH);
    this.tree.introduce(realDepth, unescape(text.slice(start + INTRODUCTION.length)));
  }

  private readComment(text: string): void {
    this.inDiagnostics ||= BATS_DIAGNOSTIC.test(text);
    const heading = this.inDiagnostics ? null : parseHeading(text);
    if (heading !== null) this.heading = heading;
  }
}
