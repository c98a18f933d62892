# yaml-language-server: $schema=pawl.schema.json
instruction: Write a small library of text functions, in src/.

# Runs in the tester's copy of the workspace: base/ and the agent's work, with hidden/ laid over them.
test: node --test --test-reporter=tap test/$PAWL_UNIT.test.js
protect: [package.json]

# gold/<unit>.diff is a unit's reference patch. `pawl check` and the oracle agent use those.
units:
  words:
    requirement: src/words.js exports words(text), the list of the text's runs of letters and digits.
  slug:
    requirement: src/slug.js exports slug(text), the text's words in lower case, joined by hyphens.
    needs: [words]
