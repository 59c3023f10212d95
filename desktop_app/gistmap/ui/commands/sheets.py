"""The commands for a workbook's sheets."""

from dataclasses import replace

from gistmap.core.workbook import title_of
from gistmap.ui.dialogs.prompts import Dialogs
from gistmap.ui.session import Session


def turn_to(session: Session, place: int) -> None:
    """It is a step in the history, so that undo always shows the sheet that it changes."""
    session.finish_typing()
    after = replace(session.workbook, current=place)
    session.apply("Change sheet", after, [after.sheet.root], is_work=False)


def step(session: Session, way: int) -> None:
    turn_to(session, (session.workbook.current + way) % len(session.workbook.sheets))


def rename(session: Session, dialogs: Dialogs) -> None:
    if (name := dialogs.ask_text("Name of the sheet:", title_of(session.map))) is not None:
        session.apply("Rename sheet", replace(session.map, name=name.strip()))


def delete(session: Session) -> None:
    rest = session.workbook.without_sheet()
    session.apply("Delete sheet", rest, [rest.sheet.root])
