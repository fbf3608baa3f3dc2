"""The files in a mirror's folder. No link is followed, and none is replaced or removed unless it is as it was read."""

import errno
import os
import re
import stat
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from hashlib import blake2s
from pathlib import Path

from aldus_cli.model.errors import StorageError
from aldus_cli.store.workspace import Workspace

LARGEST = 2 * 1024 * 1024
BEGIN, END = "%% Aldus keeps this list. Write above or below it. %%", "%% End of the list. %%"
_DRAFT = re.compile(r"\.aldus-[0-9]+\.draft")
_FRONT = re.compile(rb"(?:\xef\xbb\xbf)?\s*---[ \t]*\r?\n(.*?)(?:^---[ \t]*\r?$|\Z)", re.S | re.M)
_OWNER = re.compile(rb"""^["']?aldus_(id|index)["']?[ \t]*:[ \t]*["']?([0-9a-f-]{12,36})""", re.M)
_LOCKED_HERE = ContextVar("locked_here", default=False)
_READING = os.O_RDONLY | sum(getattr(os, flag, 0) for flag in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))
_CREATING = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)


class Changed(OSError):
    def __init__(self) -> None:
        super().__init__(errno.EAGAIN, "It changed meanwhile")


@dataclass
class Listing:
    """Paths are relative, with forward slashes."""

    notes: dict[str, bytes] = field(default_factory=dict)  # cut off just past LARGEST
    folders: list[str] = field(default_factory=list)
    closed: list[str] = field(default_factory=list)  # links, and whatever cannot be read
    drafts: list[str] = field(default_factory=list)  # left by a killed run


def folded(name: str) -> str:
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())


def digest(text: str) -> str:
    return blake2s(text.encode(errors="surrogatepass"), digest_size=6).hexdigest()


def place(path: str) -> str:
    return digest(folded(path))


def owner(content: bytes) -> tuple[str, str]:
    """("id", a record's UUID), ("index", its key) or blanks. It needs no valid YAML, so a broken note is known too."""
    front = _FRONT.match(content)
    found = _OWNER.search(front[1]) if front else None
    return (found[1].decode(), found[2].decode()) if found else ("", "")


def front_length(content: bytes) -> int:
    return front.end() if (front := _FRONT.match(content)) else 0


def out_of_reach(root: Path) -> str:
    return f"Notes may be left in {root}, which is out of reach. `aldus mirror` removes them later."


@contextmanager
def locked(ws: Workspace, seconds: float = 60) -> Iterator[None]:
    from filelock import FileLock, Timeout

    outer = _LOCKED_HERE.set(True)
    try:
        with FileLock(ws.settings.data_dir / "vault.mirror.lock", timeout=seconds, mode=0o600):
            yield
    except Timeout:
        raise StorageError("Another Aldus is still at work on the mirror. Try again.") from None
    finally:
        _LOCKED_HERE.reset(outer)
    # A note that was taken in may have made a record private, and what follows from that had to wait for the lock.
    ws.follow_privacy()


def is_locked_here() -> bool:
    return _LOCKED_HERE.get()


class NoteFiles:
    def __init__(self, root: Path) -> None:
        self.root = root

    def listing(self, *, with_trash: bool = False) -> Listing:
        found, queue = Listing(), [""]
        while queue:
            folder = queue.pop()
            try:
                with os.scandir(self.root / folder) as entries:
                    for entry in sorted(entries, key=lambda entry: entry.name):
                        queue += self._note_down(found, folder, entry, with_trash)
            except OSError:
                found.closed.append(folder.rstrip("/"))
        return found

    def create(self, path: str, content: bytes) -> None:
        target = self._inside(path, making=True)
        with self._draft(target, content, durable=False) as draft:
            _rename_to_free(draft, target)

    def replace(self, path: str, seen: bytes, content: bytes) -> None:
        target = self._inside(path)
        with self._draft(target, content, durable=True) as draft:
            _check(target, seen)
            draft.replace(target)

    def move(self, path: str, to: str) -> None:
        _rename_to_free(self._inside(path), self._inside(to, making=True))
        self._prune(path)

    def remove(self, path: str, seen: bytes | None) -> None:
        target = self._inside(path)
        if seen is not None:
            _check(target, seen)
        target.unlink(missing_ok=True)
        self._prune(path)

    def _note_down(self, found: Listing, folder: str, entry: os.DirEntry[str], with_trash: bool) -> list[str]:
        """Returns the folder to look into, if it is one."""
        path = folder + entry.name
        if entry.name.startswith(".") and not (with_trash and path == ".trash"):
            found.drafts += [path] if _DRAFT.fullmatch(entry.name) else []
        elif entry.is_symlink() or (entry.is_dir() and _is_link(Path(entry.path))):
            found.closed.append(path)
        elif entry.is_dir():
            found.folders.append(path)
            return [f"{path}/"]
        elif path.lower().endswith(".md"):
            try:
                found.notes[path] = _read(entry.path)
            except OSError:
                found.closed.append(path)
        return []

    def _inside(self, path: str, *, making: bool = False) -> Path:
        *folders, name = path.split("/")
        here = self.root
        for folder in folders:
            here /= folder
            if making:
                with suppress(FileExistsError):
                    here.mkdir(mode=0o700)
            if _is_link(here):
                raise OSError(errno.ELOOP, "Its folder is a link")
        return here / name

    @contextmanager
    def _draft(self, target: Path, content: bytes, *, durable: bool) -> Iterator[Path]:
        """A new note can be written again from the vault, so only one that replaces another waits for the disk."""
        draft = target.with_name(f".aldus-{os.getpid()}.draft")
        try:
            with os.fdopen(os.open(draft, _CREATING, 0o600), "wb") as file:
                file.write(content)
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            yield draft
        finally:
            draft.unlink(missing_ok=True)

    def _prune(self, path: str) -> None:
        """An empty folder may be named after a project that is gone."""
        with suppress(OSError):
            while path := path.rpartition("/")[0]:
                (self.root / path).rmdir()


def _is_link(path: Path) -> bool:
    found = path.lstat()
    is_junction = getattr(found, "st_reparse_tag", 0) == getattr(stat, "IO_REPARSE_TAG_MOUNT_POINT", -1)
    return stat.S_ISLNK(found.st_mode) or is_junction


def _read(path: str | Path) -> bytes:
    with os.fdopen(os.open(path, _READING), "rb") as file:
        found = os.fstat(file.fileno())
        if not stat.S_ISREG(found.st_mode):
            raise OSError(errno.EINVAL, "It is not a regular file")
        return file.read(min(found.st_size, LARGEST) + 1)


def _check(path: Path, seen: bytes) -> None:
    if _read(path) != seen:
        raise Changed


def _rename_to_free(source: Path, target: Path) -> None:
    """A hard link fails if the name is taken, where a rename would replace the file. Not every disk has them."""
    try:
        os.link(source, target)
    except OSError:
        if os.path.lexists(target):
            raise Changed from None
        source.rename(target)
    else:
        source.unlink()
