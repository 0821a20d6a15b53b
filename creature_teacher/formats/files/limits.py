"""The sizes past which input is refused, so that a damaged or hostile file cannot exhaust memory or time."""

from creature_teacher import checking
from creature_teacher.errors import InputError

MAX_FILE_BYTES = 1 << 30
MAX_JOINTS = 4096
MAX_VERTICES = 5_000_000
MAX_IMAGE_PIXELS_WIDE = 16_384
MAX_JSON_DEPTH = 200
MAX_ZIPPED_FILES = 20_000
MAX_RECORDING_S = 4 * 3600.0

# A small file can refer to the same bytes many times over, so what it unfolds to is bounded as well.
MAX_NODES = 65_536
MAX_MESHES = 16_384
MAX_MORPH_WEIGHTS = 65_536
MAX_BINDINGS = 65_536
MAX_TRIANGLES = 2 * MAX_VERTICES
MAX_DECODED_BYTES = 2 << 30

MAX_MAGNITUDE = checking.MAX_MAGNITUDE
MAX_CLIP_S = MAX_RECORDING_S
CLIP_TOO_LONG = f"some clips run past the limit of {MAX_CLIP_S / 3600:g} hours"


def require_at_most(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise InputError(f"it has {count:,} {things}, and the limit is {limit:,}")


def require_file_size(size_bytes: int) -> None:
    if size_bytes > MAX_FILE_BYTES:
        raise InputError(f"it holds {size_bytes / (1 << 30):.2f} GiB, and the limit is {MAX_FILE_BYTES >> 30} GiB")
