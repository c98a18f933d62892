import { InputError } from '../dags/input-error.js';

const MISSING = 'no such file or folder. Check the path.';
const PROBLEMS: Record<string, string> = {
  ENOENT: MISSING,
  ENOTDIR: MISSING,
  EACCES: 'permission denied. Make it readable.',
  ELOOP: 'its symbolic links go round in a circle. Replace them with the real thing.',
  ENAMETOOLONG: 'the name is too long. Check the path.',
  ENXIO: 'not a regular file. Save the text in a file and name that.',
};

/** A `catch` handler that turns the faults that a user can mend into an `InputError`, and passes on the rest. */
export function explainFileError(path: string): (error: NodeJS.ErrnoException) => never {
  return (error) => {
    const problem = PROBLEMS[error.code ?? ''];
    throw problem ? new InputError(`${path}: ${problem}`) : error;
  };
}
