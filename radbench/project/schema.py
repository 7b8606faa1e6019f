"""The tables of a project file. Each migration raises the format version by one."""

from sqlite_utils import Database, Migrations

APPLICATION_ID = 0x52414442  # "RADB"
FORMAT_VERSION = 1

migrations = Migrations("radbench")


@migrations()
def first_format(db: Database) -> None:
    of_report = "report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE"
    for statement in (
        # Narrow, so that listing an archive reads little. `model` made the suggestions; it is empty if they are stale.
        """CREATE TABLE reports (
            number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, revision INTEGER NOT NULL,
            status TEXT NOT NULL, kind TEXT NOT NULL, preview TEXT NOT NULL, model TEXT NOT NULL DEFAULT '',
            has_work INTEGER NOT NULL, usefulness REAL, blind INTEGER NOT NULL DEFAULT 0,
            stamp TEXT NOT NULL DEFAULT '', editor TEXT NOT NULL DEFAULT '')""",
        "CREATE INDEX reports_by_revision ON reports (revision)",
        "CREATE INDEX reports_by_status ON reports (status)",
        "CREATE INDEX reports_by_kind ON reports (kind)",
        "CREATE INDEX reports_with_work ON reports (number) WHERE has_work",
        "CREATE TABLE removed (id TEXT PRIMARY KEY, revision INTEGER NOT NULL)",
        # The report's JSON in pieces, so that an edit rewrites only what it changed.
        f"CREATE TABLE parts ({of_report}, name TEXT NOT NULL, json TEXT NOT NULL, PRIMARY KEY (report, name))",
        "CREATE VIRTUAL TABLE words USING fts5(folded, detail=none, columnsize=0)",
        f"""CREATE TABLE kinds_used ({of_report}, layer TEXT NOT NULL, name TEXT NOT NULL, own INTEGER NOT NULL,
            PRIMARY KEY (report, layer, name)) WITHOUT ROWID""",
        f"CREATE TABLE earlier_texts ({of_report}, text TEXT NOT NULL, time TEXT NOT NULL)",
        "CREATE INDEX earlier_texts_by_report ON earlier_texts (report)",
        # Every version of a report that this file has held or taken in: taking it in again adds nothing.
        f"CREATE TABLE seen ({of_report}, stamp TEXT NOT NULL, PRIMARY KEY (report, stamp)) WITHOUT ROWID",
        f"""CREATE TABLE confirmed_sentences ({of_report}, start INTEGER NOT NULL, digest INTEGER NOT NULL,
            PRIMARY KEY (report, start)) WITHOUT ROWID""",
        "CREATE INDEX confirmed_sentences_by_digest ON confirmed_sentences (digest)",
        f"CREATE TABLE coded ({of_report}, lang TEXT, words TEXT, system TEXT, code TEXT, term TEXT)",
        "CREATE INDEX coded_by_report ON coded (report)",
        # Each doctor's own version of a report that several have tagged.
        f"CREATE TABLE readings ({of_report}, annotator TEXT NOT NULL, json TEXT NOT NULL)",
        "CREATE INDEX readings_by_report ON readings (report)",
        "CREATE TABLE settings (key TEXT PRIMARY KEY, json TEXT NOT NULL)",
        "CREATE TABLE counters (name TEXT PRIMARY KEY, value INTEGER NOT NULL)",
        "INSERT INTO counters VALUES ('revision', 0), ('lessons', 0)",
        """CREATE TABLE models (
            number INTEGER PRIMARY KEY AUTOINCREMENT, version TEXT NOT NULL UNIQUE, time TEXT NOT NULL,
            method TEXT NOT NULL, sentences INTEGER NOT NULL, kept INTEGER NOT NULL, data BLOB NOT NULL)""",
        f"PRAGMA application_id = {APPLICATION_ID}",
        "PRAGMA user_version = 1",
    ):
        db.execute(statement)
