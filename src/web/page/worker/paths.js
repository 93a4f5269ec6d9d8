// The paths by which the engine knows the user's files. They are the site's own, and say nothing of a disk.

/**
 * @typedef {object} Mount A path that leads into a folder which the user has handed over.
 * @property {string} at
 * @property {number} tree That folder's number.
 * @property {string} below The part of it that the path stands for.
 */

/**
 * Joins paths, without `.`, and with each `..` taken back where it can be.
 * @param {string[]} paths
 */
export function plainPath(...paths) {
  /** @type {string[]} */
  const parts = [];
  for (const part of paths.flatMap((path) => path.split("/"))) {
    if (part === ".." && (parts.at(-1) ?? "..") !== "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  return parts.join("/");
}

/**
 * @param {string} path
 * @param {string} folder
 */
export function isWithin(path, folder) {
  return folder === "" || path === folder || path.startsWith(`${folder}/`);
}

/**
 * The innermost mount that holds a path, and where that is in its tree.
 * @param {Mount[]} mounts
 * @param {string} path
 */
export function locate(mounts, path) {
  const plain = plainPath(path);
  const holders = mounts.filter((own) => isWithin(plain, own.at));
  const [mount] = holders.sort((a, b) => b.at.length - a.at.length);
  return mount && { mount, inTree: plainPath(mount.below, plain.slice(mount.at.length)) };
}
