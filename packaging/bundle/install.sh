#!/bin/sh
# Installs this folder for the current user, with a menu entry and the .radbench file type.
# `install.sh --remove` takes all of that away again, and leaves projects and preferences alone.
set -eu

here=$(cd "$(dirname "$0")" && pwd -P)
program=$HOME/.local/lib/radbench
data=${XDG_DATA_HOME:-$HOME/.local/share}
command=$HOME/.local/bin/radbench
entry=$data/applications/radbench.desktop
file_type=$data/mime/packages/radbench.xml
icon=$data/icons/hicolor/scalable/apps/radbench.svg

install() {
    for path in "$program" "$command" "$entry" "$file_type" "$icon"; do mkdir -p "$(dirname "$path")"; done
    # An earlier version goes only once the new one is copied whole.
    rm -rf "$program.new"
    cp -RP "$here" "$program.new"
    rm -rf "$program"
    mv "$program.new" "$program"
    ln -sf "$program/radbench" "$command"
    cp "$program/radbench.xml" "$file_type"
    cp "$program/radbench.svg" "$icon"
    quoted=$(printf %s "$program/radbench" | sed 's/\\/\\\\\\\\/g; s/["`$]/\\\\&/g; s/%/%%/g')
    { grep -v '^Exec=' "$program/radbench.desktop" && printf 'Exec="%s" %%f\n' "$quoted"; } >"$entry"
    echo "radbench is in the applications menu, and its command is $command"
}

remove() {
    rm -rf "$program" "$entry" "$file_type" "$icon"
    if [ "$(readlink "$command")" = "$program/radbench" ]; then rm "$command"; fi
    echo "radbench is removed."
}

case "$*" in
    "") install ;;
    --remove) remove ;;
    *) echo "usage: install.sh [--remove]" >&2 && exit 2 ;;
esac
# A desktop without these tools has no index to refresh.
update-mime-database "$data/mime" >/dev/null 2>&1 || true
update-desktop-database "$data/applications" >/dev/null 2>&1 || true
