"""Reading a picture as it would look on screen: upright, in RGB and without its metadata."""

import io
import zipfile
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image

from embeddings.errors import InputError
from embeddings.files import limits
from embeddings.files.sources import ZIP_ERRORS, AnyPath, checked_file

# Pillow knows many more, some of which it reads by running other programs.
FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "GIF", "BMP", "TIFF", "PPM")
SUFFIXES = (
    *(".jpg", ".jpeg", ".jfif", ".png", ".webp", ".heic", ".heif", ".avif"),
    *(".gif", ".bmp", ".tif", ".tiff", ".pgm", ".ppm"),
)
LIGHT = 200  # a mean grey, out of 255, that is hard to see on white
# By EXIF orientation. `ImageOps.exif_transpose` also rewrites the metadata, and fails on some cameras'.
TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


@dataclass(frozen=True)
class PictureFile:
    """A picture in a folder or a zip, not yet read. Threads may read at the same time."""

    name: str  # as users know it, such as "plátano/1.jpg"
    source: Path | zipfile.ZipInfo = field(repr=False)
    archive: zipfile.ZipFile | None = field(default=None, repr=False)

    def read(self) -> bytes:
        if isinstance(self.source, Path):
            limits.check("table_bytes", checked_file(self.source).stat().st_size)
            return self.source.read_bytes()
        assert self.archive is not None
        limits.check("table_bytes", self.source.file_size)
        try:
            with self.archive.open(self.source) as member:
                # Asking for the stated size keeps a member that lies about it from unpacking further.
                return member.read(self.source.file_size)
        except ZIP_ERRORS as error:
            raise InputError("files.damaged", name=self.name) from error


def read_picture(source: AnyPath | PictureFile | bytes | Image.Image, *, at_least: int | None = None) -> Image.Image:
    """A new RGB image. With `at_least` it may come smaller and sooner, its short side no less than that."""
    if isinstance(source, Image.Image):
        return _flatten(source, at_least, name="")
    if not isinstance(source, PictureFile | bytes):
        source = PictureFile(Path(source).name, Path(source))
    name, data = ("", source) if isinstance(source, bytes) else (source.name, source.read())
    limits.check("table_bytes", len(data))
    try:
        image = Image.open(io.BytesIO(data), formats=_known_formats())
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        limits.check("pixels", float("inf"))
        raise
    except (OSError, ValueError, EOFError, SyntaxError, RuntimeError) as error:
        raise _unreadable(name) from error
    limits.check("pixels", image.width * image.height)
    if at_least and image.format in ("JPEG", "MPO"):
        image.draft(None, (at_least, at_least))
    return _flatten(image, at_least, name)


@cache
def _known_formats() -> list[str]:
    from pillow_heif import register_heif_opener

    register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
    Image.init()
    return [name for name in FORMATS if name in Image.OPEN]


def _unreadable(name: str) -> InputError:
    return InputError("files.not_picture", name=name) if name else InputError("files.not_picture_data")


def _flatten(image: Image.Image, at_least: int | None, name: str) -> Image.Image:
    limits.check("pixels", image.width * image.height)
    if not image.width or not image.height:
        raise _unreadable(name)
    try:
        image.load()
        exif = image.getexif()
        if image.mode in ("I", "F") or image.mode.startswith("I;16"):
            image = _eight_bits(image)
        mode = "RGBA" if image.has_transparency_data else "RGB"
        image = image if image.mode == mode else image.convert(mode)
        if at_least and (factor := min(image.size) // at_least) > 1:
            image = image.reduce(factor)
        image = _upright(image, exif)
    except (OSError, ValueError, EOFError, SyntaxError, RuntimeError) as error:
        raise _unreadable(name) from error
    if mode == "RGBA":
        image = _over_background(image)
    image.info = {}
    return image


def _upright(image: Image.Image, exif: Image.Exif) -> Image.Image:
    """Always a copy, so the caller's own image keeps its metadata."""
    turn = TURNS.get(exif.get(ExifTags.Base.Orientation, 1))
    return image.copy() if turn is None else image.transpose(turn)


def _eight_bits(image: Image.Image) -> Image.Image:
    """Pillow's own conversion clips at 255, which turns a 16-bit picture white."""
    values = np.nan_to_num(np.asarray(image, dtype="float32"))
    top = values.max()
    if image.mode.startswith("I;16") or top > 255:
        values = values / 257
    elif image.mode == "F" and top <= 1:
        values = values * 255
    return Image.fromarray(values.round().clip(0, 255).astype("uint8"))


def _over_background(image: Image.Image) -> Image.Image:
    """White, unless the visible pixels are light and would vanish on it."""
    opacity = image.getchannel("A")
    greys = image.convert("L").histogram(opacity)
    is_light = sum(greys) > 0 and np.average(range(256), weights=greys) > LIGHT
    background = Image.new("RGB", image.size, "black" if is_light else "white")
    background.paste(image, mask=opacity)
    return background
