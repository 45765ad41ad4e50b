"""What a folder would hold after a crash at this moment. An image maps each path to its bytes, or a folder to None."""

import os
from pathlib import PurePath


class Disk:
    def __init__(self, root):
        self._root = root
        self._data = {}  # by inode, as last synced
        self._listings = {}
        self._held = {}  # kept open, so that no inode's number is used twice
        for path in (root, *root.rglob("*")):
            self.sync(path)

    def close(self):
        for descriptor in self._held.values():
            os.close(descriptor)

    def sync(self, path):
        if path.is_dir():
            self._listings[self._inode(path)] = {child.name: self._identity(child) for child in path.iterdir()}
        else:
            self._data[self._inode(path)] = path.read_bytes()

    def images(self):
        present = {path: self._identity(path) for path in self._root.rglob("*")}

        def named_as_now(content):
            return {
                path.relative_to(self._root): None if is_folder else content(path, inode)
                for path, (inode, is_folder) in present.items()
            }

        yield "kill", named_as_now(lambda path, inode: path.read_bytes())
        yield "power cut, names kept", named_as_now(lambda path, inode: self._data.get(inode, b""))
        yield "power cut, names lost", dict(self._synced(PurePath(), self._inode(self._root)))

    def torn_write(self, path, data):
        """The image in which a write over a file's start got half-way."""
        image = dict(self.images())["kill"]
        name, half = path.relative_to(self._root), data[: len(data) // 2]
        return image | {name: half + image[name][len(half) :]}

    def _synced(self, folder, inode):
        for name, (child, is_folder) in self._listings.get(inode, {}).items():
            yield folder / name, None if is_folder else self._data.get(child, b"")
            if is_folder:
                yield from self._synced(folder / name, child)

    def _identity(self, path):
        return self._inode(path), path.is_dir()

    def _inode(self, path):
        if (inode := path.stat().st_ino) not in self._held:
            self._held[inode] = os.open(path, os.O_RDONLY)
        return inode


def write_image(image, root):
    root.mkdir()
    for name, data in sorted(image.items()):
        (root / name).mkdir() if data is None else (root / name).write_bytes(data)
