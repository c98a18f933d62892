import { FolderStorage, type Storage } from './storage.js';

/** A folder's storage that reads from another what it does not have itself. It writes only to its folder. */
export class LayeredStorage extends FolderStorage {
  constructor(
    folder: string,
    private readonly below: Storage,
  ) {
    super(folder);
  }

  override async read(key: string): Promise<Buffer> {
    return (await this.has(key)) ? super.read(key) : this.below.read(key);
  }

  override async download(key: string, file: string | Buffer): Promise<void> {
    return (await this.has(key)) ? super.download(key, file) : this.below.download(key, file);
  }
}
