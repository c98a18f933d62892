import { Blobs } from './blobs.js';
import { Manifests } from './manifests.js';
import type { Storage } from './storage.js';

/** Everything that a run keeps: named files, blobs, and trees of blobs. */
export class Store {
  readonly blobs: Blobs;
  readonly trees: Manifests;

  constructor(readonly files: Storage) {
    this.blobs = new Blobs(files);
    this.trees = new Manifests(this.blobs);
  }
}
