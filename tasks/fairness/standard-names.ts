// Names that a test gets from its language or its runner, even where gold happens to define the same.

const set = (names: string): ReadonlySet<string> => new Set(names.split(/\s+/));

export const STANDARD_GLOBALS =
  set(`Array Buffer Date Error JSON Map Math Number Object Promise Reflect RegExp Set String
  Symbol URL assert console describe expect it jest process require t test vi abs all any append bool bytes dict enumerate
  filter float format int iter len list make map max min next object open print range repr reversed round set sorted str sum
  tuple type zip`);

export const STANDARD_MEMBERS =
  set(`Error String add append apply args at bind call catch cause concat constructor copy count
  decode default done encode entries exports extend filter find forEach format get has includes index indexOf items join keys length
  lower map message name next pop prototype push read reduce replace set size slice sort split stack startswith strip then
  toJSON toString trim update upper value valueOf values write`);

export const STANDARD_TEXTS = set(`NaN None True False ascii bigint boolean false function null number object string
  symbol true undefined utf utf8`);

export const PYTHON_SPECIAL = /^__(?!version__|all__)\w+__$/;
