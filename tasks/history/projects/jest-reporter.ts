/** Jest can write neither TAP nor JUnit XML by itself. This writes what jest-junit would, for Jest 20 and later. */
export const JEST_REPORTER = String.raw`
const xml = (text) => String(text).replace(/\x1b\[[\d;]*m|[\0-\x08\x0b-\x1f]/g, "")
  .replace(/[<>&"]/g, (character) => "&#" + character.charCodeAt(0) + ";");
const testCase = (classname, name, body) =>
  "<testcase classname=\"" + xml(classname) + "\" name=\"" + xml(name) + "\">" + body + "</testcase>";
const failure = (text) => "<failure>" + xml(text) + "</failure>";
const outcome = (test) =>
  test.status === "passed" ? "" : test.status === "failed" ? failure(test.failureMessages) : "<skipped/>";
function suite(file) {
  const name = require("path").relative(".", file.testFilePath);
  const cases = file.testResults.map((test) => testCase(test.ancestorTitles.join(" > "), test.title, outcome(test)));
  if (file.testExecError) cases.push(testCase("Test suite failed to run", name, failure(file.failureMessage)));
  return "<testsuite name=\"" + xml(name) + "\">" + cases.join("") + "</testsuite>";
}
module.exports = class {
  onRunComplete(contexts, run) {
    const report = "<testsuites>" + run.testResults.map(suite).sort().join("") + "</testsuites>";
    require("fs").writeFileSync(process.env.PAWL_REPORT, report);
  }
  getLastError() {}
};`
  .replace(/\s*\n\s*/g, ' ')
  .trim();
