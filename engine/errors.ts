export { InputError } from '../dags/input-error.js';
