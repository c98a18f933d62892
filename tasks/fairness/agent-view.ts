import { languageOf } from '../source/parse.js';
import { wordsOf } from './texts.js';

/** A phrase shorter than this may be in the base by chance. */
const DISTINCT_PHRASE = 3;

/** What an agent can read: the instruction, every requirement, and the base's files. */
export class AgentView {
  private readonly askedWords: string;
  private readonly baseText: string;
  private readonly baseWords: string;
  private readonly documents: string[];
  private readonly answers = new Map<string, boolean>();

  constructor(
    private readonly asked: readonly string[],
    base: ReadonlyMap<string, string>,
  ) {
    this.askedWords = spaced(asked.join('\n'));
    this.baseText = [...base].flat().join('\n');
    this.baseWords = spaced(this.baseText);
    this.documents = [...base].flatMap(([path, text]) => (languageOf(path) ? [] : text.split(/\n(?=#+ )/)));
  }

  /** An ordinary word in the base's prose does not tell the agent that something has that name. */
  showsName(name: string): boolean {
    return this.remembered(`name ${name}`, () => {
      const word = spaced(name);
      if (this.askedWords.includes(word)) return true;
      return this.baseWords.includes(word) && (!/^[A-Z]?[a-z]+$/.test(name) || asCode(name).test(this.baseText));
    });
  }

  /** A parameter or a variable with an ordinary name does not tell the agent that a value has such a member. */
  showsMember(name: string, requirement: string): boolean {
    if (!/^[a-z]+$/.test(name)) return this.showsName(name);
    const asMember = new RegExp(String.raw`\.${name}\b|\b${name}(?:\(|\??:| ?= ?(?:async )?(?:function|\())`);
    const isAsked = (text: string): boolean => asMember.test(text) || text.includes(`\`${name}\``);
    return (
      hasWord(requirement, name) ||
      this.remembered(`member ${name}`, () => this.asked.some(isAsked) || asMember.test(this.baseText))
    );
  }

  /** `source` is the function's in the base. Another function's parameter of the same name says nothing of this one. */
  showsKeyword(keyword: string, callee: string, source: string, requirement: string): boolean {
    const hasBoth = (text: string): boolean => hasWord(text, keyword) && hasWord(text, callee);
    if (hasWord(source, keyword) || asCode(keyword).test(requirement) || this.asked.some(hasBoth)) return true;
    const call = new RegExp(String.raw`\b${escaped(callee)}\([^\n]*\b${escaped(keyword)} ?=`);
    return this.remembered(
      `keyword ${callee} ${keyword}`,
      () => this.documents.some(hasBoth) || call.test(this.baseText),
    );
  }

  showsText(words: readonly string[]): boolean {
    const phrase = ` ${words.join(' ')} `;
    return this.remembered(phrase, () => this.askedWords.includes(phrase) || this.baseWords.includes(phrase));
  }

  /** `source` is that of the function that raises the error, in the base. */
  showsError(words: readonly string[], source: string): boolean {
    if (words.length >= DISTINCT_PHRASE) return this.showsText(words);
    return (this.askedWords + spaced(source)).includes(` ${words.join(' ')} `);
  }

  private remembered(question: string, find: () => boolean): boolean {
    const answer = this.answers.get(question) ?? find();
    this.answers.set(question, answer);
    return answer;
  }
}

function spaced(text: string): string {
  return ` ${wordsOf(text).join(' ')} `;
}

function hasWord(text: string, word: string): boolean {
  return text.includes(word) && spaced(text).includes(spaced(word));
}

function escaped(name: string): string {
  return name.replace(/[^\p{L}\p{N}_]/gu, '.');
}

function asCode(name: string): RegExp {
  const word = escaped(name);
  return new RegExp(
    String.raw`(?:[.\`'"/]|\b(?:class|type|import|struct|interface|enum|const|var) |[{(,] ?(?=${word} ?[,)}]))${word}\b|\b${word}(?:[(\`]|\??:| ?=|\.\w)|^\s+${word}(?: +[\w.*[\]]+|,)?$`,
    'm',
  );
}
