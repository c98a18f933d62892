import { SaxesParser } from 'saxes';
import { copy, type Findings } from './findings.js';
import { joinNames } from './names.js';
import { restoreEscapes, xmlText } from './xml-text.js';

/** A `<testcase>`, as written. */
export interface Case {
  /** The names of the suites around it, outermost first. */
  suites: string[];
  classname: string;
  name: string;
  status: string;
  /** GoogleTest says here that a test which started was skipped. */
  result: string;
  /** The message of its `<failure>` or `<error>`. */
  failure: string | null;
  /** The start of all that those say. */
  details: string;
  /** The type and message of its `<skipped>`. */
  skip: string | null;
}

export interface Report {
  /** Whether it holds any JUnit element. */
  recognised: boolean;
  blank: boolean;
  cases: Case[];
  /** The paths of the suites that report a failure which none of their cases shows. */
  failedSuites: string[][];
  /** Why it could not be read to its end. */
  fault: string | null;
}

interface OpenSuite {
  path: string[];
  claimsFailure: boolean;
  failuresBefore: number;
}

type Attributes = Record<string, string | undefined>;

/** Faults in the text that tests printed, which leave the structure sound. */
const HARMLESS = /malformed character entity|"\]\]>" is disallowed/;
const FAILED_STATUS = /^(?:fail|error|broken|crash|abort|cancel|interrupt|timed?[ _-]?out)/;
const MAX_DEPTH = 100;
const MAX_MESSAGE = 60;
const MAX_DETAILS = 1500;
const MAX_DETAILED_FAILURES = 200;

class ReportBuilder {
  readonly report: Report = { recognised: false, blank: true, cases: [], failedSuites: [], fault: null };
  private readonly suites: OpenSuite[] = [];
  private current: Case | null = null;
  private failures = 0;
  private depth = 0;
  private inFailure = false;

  constructor(private readonly findings: Findings) {}

  private get path(): string[] {
    return this.suites.at(-1)?.path ?? [];
  }

  open(tag: string, attributes: Attributes): void {
    if (++this.depth > MAX_DEPTH) throw new Error('its elements are nested too deeply');
    if (tag === 'testsuites' || tag === 'testsuite') this.openSuite(tag === 'testsuite', attributes);
    else if (tag === 'testcase') this.openCase(attributes);
    else if (tag === 'failure' || tag === 'error') this.fail(attributes.message ?? '');
    else if (tag === 'skipped' && this.current) {
      this.current.skip = copy(joinNames(attributes.type ?? '', attributes.message ?? '').slice(0, MAX_MESSAGE));
    }
  }

  close(tag: string): void {
    this.depth--;
    this.inFailure = false;
    if (tag === 'testcase') this.closeCase();
    if (tag !== 'testsuites' && tag !== 'testsuite') return;
    const suite = this.suites.pop();
    if (suite?.claimsFailure && suite.failuresBefore === this.failures) this.failSuite(suite.path);
  }

  text(text: string): void {
    if (this.inFailure && this.current)
      this.current.details = copy((this.current.details + text.slice(0, MAX_DETAILS)).slice(0, MAX_DETAILS));
  }

  /** node:test gives its totals in comments, and only they show that a parent test failed. */
  comment(text: string): void {
    if (/^ (?:fail|cancelled) [1-9]\d* $/.test(text) && this.failures === 0) this.failSuite([]);
  }

  private openSuite(named: boolean, { name = '', failures, errors }: Attributes): void {
    this.report.recognised = true;
    const path = named ? [...this.path, this.findings.keep(restoreEscapes(name))] : this.path;
    const claimsFailure = Number(failures) > 0 || Number(errors) > 0;
    this.suites.push({ path, claimsFailure, failuresBefore: this.failures });
  }

  private openCase({ classname = '', name = '', status = '', result = '' }: Attributes): void {
    if (this.current) throw new Error('one test case is inside another');
    this.report.recognised = true;
    this.current = {
      suites: this.path,
      classname: copy(restoreEscapes(classname)),
      name: copy(restoreEscapes(name)),
      status: copy(status.slice(0, MAX_MESSAGE).toLowerCase()),
      result: copy(result.slice(0, MAX_MESSAGE).toLowerCase()),
      failure: null,
      details: '',
      skip: null,
    };
    this.findings.keep(classname + name);
    if (FAILED_STATUS.test(this.current.status) || FAILED_STATUS.test(this.current.result)) this.fail('');
  }

  private closeCase(): void {
    if (this.current) this.report.cases.push(this.current);
    this.current = null;
  }

  private fail(message: string): void {
    if (!this.current) return this.failSuite(this.path);
    this.failures++;
    this.current.failure = copy(message.slice(0, MAX_MESSAGE));
    this.inFailure = this.failures <= MAX_DETAILED_FAILURES;
    this.text(`${message}\n`);
  }

  private failSuite(path: string[]): void {
    this.failures++;
    if (this.report.failedSuites.at(-1) !== path) this.report.failedSuites.push(path);
  }
}

/** Parses as much of a report as is well formed. Entities that it defines are never expanded. */
export async function parseReport(content: AsyncIterable<Buffer>, findings: Findings): Promise<Report> {
  const builder = new ReportBuilder(findings);
  const { report } = builder;
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => builder.open(name, attributes));
  parser.on('closetag', ({ name }) => builder.close(name));
  parser.on('text', (text) => builder.text(text));
  parser.on('cdata', (text) => builder.text(text));
  parser.on('comment', (text) => builder.comment(text));
  parser.on('error', (error) => {
    if (!HARMLESS.test(error.message)) throw error;
  });
  const write = (text: string | null): void => {
    try {
      if (report.fault === null && !findings.full) parser.write(text);
    } catch (error) {
      report.fault = error instanceof Error ? error.message : String(error);
    }
  };

  for await (const text of xmlText(content)) {
    report.blank = false;
    write(text);
  }
  write(null);
  return report;
}
