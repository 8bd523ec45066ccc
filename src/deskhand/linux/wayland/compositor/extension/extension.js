// Where GNOME Shell 45 and later begin.
import { Service } from "./service.js";

export default class {
  constructor(metadata) {
    this.folder = metadata.dir;
  }

  enable() {
    this.service = new Service(this.folder);
  }

  disable() {
    this.service.close();
    this.service = null;
  }
}
