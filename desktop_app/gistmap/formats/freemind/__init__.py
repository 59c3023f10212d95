"""FreeMind and Freeplane: `.mm`."""

from gistmap.formats.format import Format
from gistmap.formats.freemind.reading import read
from gistmap.formats.freemind.summaries import MM
from gistmap.formats.freemind.writing import edit_losses, leftovers, refreshed, write
from gistmap.formats.losses import NODE_FEATURES

FORMAT = Format(
    "FreeMind and Freeplane",
    write,
    read,
    (*NODE_FEATURES, "cross links"),
    (MM,),
    edit_losses=edit_losses,
    refreshed=refreshed,
    is_dressed=True,
    leftovers=leftovers,
)
