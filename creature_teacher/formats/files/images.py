"""Recognises the images that models carry, without decoding their pixels unless asked."""

import io
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from creature_teacher.errors import InputError
from creature_teacher.formats.files.limits import MAX_IMAGE_PIXELS_WIDE

if TYPE_CHECKING:
    from PIL.Image import Image

# Left to itself, Pillow tries every format it knows, and some of those run other programs.
_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "DDS", "PSD", "TGA")
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, LookupError, NotImplementedError, TypeError, struct.error)
_SIGNATURES = (
    (0, b"\x89PNG", "image/png"),
    (0, b"\xff\xd8\xff", "image/jpeg"),
    (8, b"WEBP", "image/webp"),
    (0, b"\xabKTX 20", "image/ktx2"),
    (4, b"ftypavif", "image/avif"),
    (0, b"DDS ", "image/vnd-ms.dds"),
    (0, b"GIF8", "image/gif"),
    (0, b"BM", "image/bmp"),
)


def media_type(data: bytes) -> str | None:
    return next((name for offset, signature, name in _SIGNATURES if data.startswith(signature, offset)), None)


def is_readable(data: bytes, *, decode: bool = False) -> bool:
    """Whether the header and checksums are sound, or with `decode` the pixels. Refuses an image past the limit."""
    try:
        with _opened(data) as image:
            if decode:
                image.load()
            else:
                image.verify()
    except _DAMAGE:
        return False
    return True


def as_png_or_jpeg(data: bytes) -> bytes | None:
    """The image in one of the two formats that every glTF reader takes, or None if it cannot be read."""
    if media_type(data) in ("image/png", "image/jpeg"):
        return data if is_readable(data) else None
    encoded = io.BytesIO()
    try:
        with _opened(data) as image:
            image.convert("RGBA" if image.has_transparency_data else "RGB").save(encoded, "PNG", compress_level=3)
    except _DAMAGE:
        return None
    return encoded.getvalue()


def has_transparency(data: bytes) -> bool:
    try:
        with _opened(data) as image:
            return image.has_transparency_data and any(image.convert("RGBA").getchannel("A").histogram()[:255])
    except _DAMAGE:
        return False


def decode_rgba(data: bytes, most_px: int) -> "Image | None":
    """Shrunk if need be so that neither side passes `most_px`, or None if it cannot be read."""
    try:
        with _opened(data) as image:
            image.draft(None, (most_px, most_px))
            # Converting 16-bit grey directly would clip it to white.
            narrow = image.point(lambda level: level / 256) if image.mode == "I;16" else image
            decoded = narrow.convert("RGBA")
    except _DAMAGE:
        return None
    factors = (-(-decoded.width // most_px), -(-decoded.height // most_px))
    if factors == (1, 1):
        return decoded
    from PIL.Image import merge

    # Band by band, because Pillow would weigh colour by an alpha that an opaque material ignores.
    return merge("RGBA", [band.reduce(factors) for band in decoded.split()])


@contextmanager
def _opened(data: bytes) -> Iterator["Image"]:
    from PIL import Image

    too_large = InputError(f"one of its images is larger than the limit of {MAX_IMAGE_PIXELS_WIDE:,} pixels a side")
    # Pillow's own guard is lower than our limit, and the renderer opens these images too.
    Image.MAX_IMAGE_PIXELS = MAX_IMAGE_PIXELS_WIDE**2
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            image = Image.open(io.BytesIO(data), formats=_FORMATS)
        except Image.DecompressionBombError:
            raise too_large from None
        with image:
            if max(image.size) > MAX_IMAGE_PIXELS_WIDE:
                raise too_large
            yield image
