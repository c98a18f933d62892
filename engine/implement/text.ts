export { nameOf, noteOn, progressOf } from '../../procedures/implement/description.js';
