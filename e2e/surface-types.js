import ts from 'typescript';

/** The shape of all that a declaration file exports, a line for each field, whatever its internal types are called. */
export function typeLines(file) {
  const options = { strict: true, module: ts.ModuleKind.NodeNext, lib: ['lib.es2023.d.ts'], types: ['node'] };
  const program = ts.createProgram([file], options);
  const checker = program.getTypeChecker();
  const exports = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file))).map((alias) => {
    const symbol = checker.getAliasedSymbol(alias);
    const isFunction = symbol.flags & ts.SymbolFlags.Function;
    return [isFunction ? checker.getTypeOfSymbol(symbol) : checker.getDeclaredTypeOfSymbol(symbol), alias.name];
  });
  const names = new Map(exports);
  const lines = [];

  const isList = (type) => checker.isArrayType(type) || checker.isTupleType(type);
  const isPlatforms = ({ symbol }) =>
    symbol && !symbol.name.startsWith('__') && symbol.declarations[0].getSourceFile().fileName.includes('node_modules');
  const hasShape = (type) =>
    type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection) && (isList(type) || !isPlatforms(type));

  /** Tells one member of a union from the others by its first field that can have only one value. */
  function tagOf(type) {
    const tag = type.getProperties().find((field) => checker.getTypeOfSymbol(field).isStringLiteral());
    return tag ? `{${checker.getTypeOfSymbol(tag).value}}` : '';
  }

  function describe(type, path, isRoot = false) {
    const isNamed = (type) => !isRoot && names.has(type);
    const members = type.isUnion() && !isNamed(type) ? type.types : [type];
    const shapes = members.filter((member) => hasShape(member) && !isNamed(member));
    const plain = members.filter((member) => !shapes.includes(member));
    const words = plain.map((member) => (isNamed(member) ? names.get(member) : checker.typeToString(member)));
    if (words.length > 0) lines.push(`type ${path}: ${words.sort().join(' | ')}`);
    for (const shape of shapes) describeShape(shape, shapes.length > 1 ? path + tagOf(shape) : path);
  }

  function describeShape(type, path) {
    if (checker.isArrayType(type)) return describe(checker.getTypeArguments(type)[0], `${path}[]`);
    if (isList(type)) return checker.getTypeArguments(type).forEach((item, at) => describe(item, `${path}[${at}]`));
    for (const call of type.getCallSignatures()) {
      call.parameters.forEach((one, at) => describe(checker.getTypeOfSymbol(one), `${path}(argument ${at + 1})`));
      const awaited = checker.getAwaitedType(call.getReturnType());
      describe(awaited, `${path}()${awaited === call.getReturnType() ? '' : '.then'}`);
    }
    for (const index of checker.getIndexInfosOfType(type)) describe(index.type, `${path}[key]`);
    for (const field of type.getProperties()) describe(checker.getTypeOfSymbol(field), `${path}.${field.name}`);
  }

  for (const [type, name] of exports) describe(type, name, true);
  return lines;
}
