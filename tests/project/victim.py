"""Works on a project until it is killed, and tells of each piece of work once it was reported as saved."""

from itertools import count
from pathlib import Path

from radbench.document import Report, edits
from radbench.project import backups, database, schema, tasks
from radbench.project.models import Models, Trained
from radbench.project.project import Project

WORDS = 2000
FILE_SIZE = 25


def editing(path):
    with Project(path) as project:
        done = len(project.report("long").phrases or ())
    yield
    while True:
        # Closing and opening are moments to be killed at, too.
        with Project(path) as project:
            for _ in range(10):
                place = [(5 * done, 5 * done + 4)]
                project.edit("long", "Tag", lambda report, place=place: edits.add_phrase(report, place, "finding"))
                done += 1
                yield done


def importing(path):
    with Project(path) as project:
        yield
        for number in count(len(project) // FILE_SIZE + 1):
            project.add(Report(f"{number}-{line}", "Dalakta kist yok. " * 40) for line in range(FILE_SIZE))
            yield number
            if number % 3 == 0:
                backups.back_up(path)


def migrating(path):
    """Makes projects, and takes each to a format of the future, which rewrites a table."""
    first_format = list(schema.migrations._migrations)
    yield
    for number in count():
        made = path.with_name(f"{number}.radbench")
        schema.migrations._migrations[:], database.FORMAT_VERSION = first_format, schema.FORMAT_VERSION
        with Project(made, create=True) as project:
            project.add(Report(f"r{line}", "Dalakta kist yok. " * 40) for line in range(FILE_SIZE))
        yield number
        add_future_format()
        Project(made).close()


def add_future_format():
    database.FORMAT_VERSION = schema.FORMAT_VERSION + 1

    @schema.migrations(name="future")
    def future(db):
        db.execute("CREATE TABLE moved AS SELECT * FROM parts")
        db.execute("DELETE FROM parts")
        db.execute("INSERT INTO parts SELECT * FROM moved")
        db.execute(f"PRAGMA user_version = {database.FORMAT_VERSION}")


def training(path):
    with Project(path) as project:
        trained, lessons = tasks.train(path)
        yield
        for number in count(project.setting("trainings", 0) + 1):
            Models(project).add(Trained(str(number), trained.method, 1, trained.data), lessons)
            project.set_setting("trainings", number, "Count")
            yield number
            trained, lessons = tasks.train(path)


def work(kind, path, pipe):
    for saved in globals()[kind](Path(path)):
        pipe.send(saved)
