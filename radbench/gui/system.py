"""What the computer must have before Qt can open a window. Qt's own error names only the first thing missing."""

import ctypes
import os
import sys

from radbench.errors import RadbenchError

# Each library, with its package on Debian and Ubuntu, and on Fedora.
_ALWAYS = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl"),
    "libGL.so.1": ("libgl1", "libglvnd-glx"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
}
_FOR_X11 = {
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
}
_NO_DISPLAY = (
    "There is no display to open the window on. Start radbench from a desktop, or connect with `ssh -X`. "
    "For a virtual display, install the packages xvfb and xauth and use `xvfb-run radbench`. "
    "The commands of `radbench --help` need no display."
)


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _display_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    # The connection stays open: a server that loses its only client restarts, and would turn Qt away meanwhile.
    return not xcb.xcb_connection_has_error(connection)


def check_system() -> None:
    if sys.platform != "linux":
        return
    platform = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb")
    needed = _ALWAYS | _FOR_X11 if platform == "xcb" else _ALWAYS
    if missing := [packages for library, packages in needed.items() if not _loads(library)]:
        debian, fedora = (" ".join(dict.fromkeys(names)) for names in zip(*missing, strict=True))
        raise RadbenchError(
            "The window needs system libraries that are not installed.\n"
            f"On Debian or Ubuntu: sudo apt install {debian}\n"
            f"On Fedora: sudo dnf install {fedora}"
        )
    if platform == "xcb" and not _display_answers():
        raise RadbenchError(_NO_DISPLAY)
