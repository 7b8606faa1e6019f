"""The tables of a project file. Each migration raises the format version by one."""

from sqlite_utils import Database, Migrations

APPLICATION_ID = 0x52414442  # "RADB"
FORMAT_VERSION = 1

# The search index. A row's id is its report's number, shifted left by ROW_BITS, and then its place in the report.
ROW_BITS = 24
SEARCH_TABLES = {
    "indexed": """CREATE TABLE {} (
        report INTEGER PRIMARY KEY, revision INTEGER NOT NULL, model TEXT NOT NULL, words INTEGER NOT NULL,
        meta TEXT NOT NULL)""",
    "index_state": "CREATE TABLE {} (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
    "statements": """CREATE VIRTUAL TABLE {} USING fts5(
        terms, size UNINDEXED, details UNINDEXED, tokenize="ascii tokenchars '_'", detail=none, columnsize=0)""",
    "sentence_terms": """CREATE VIRTUAL TABLE {} USING fts5(
        terms, details UNINDEXED, tokenize="ascii tokenchars '_'", detail=none, columnsize=0)""",
}

migrations = Migrations("radbench")


@migrations()
def first_format(db: Database) -> None:
    of_report = "report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE"
    its_rows = f"rowid >= old.number << {ROW_BITS} AND rowid < (old.number + 1) << {ROW_BITS}"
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
        *(table.format(name) for name, table in SEARCH_TABLES.items()),
        f"""CREATE TRIGGER unindex AFTER DELETE ON reports BEGIN
            DELETE FROM indexed WHERE report = old.number;
            DELETE FROM statements WHERE {its_rows};
            DELETE FROM sentence_terms WHERE {its_rows}; END""",
        f"PRAGMA application_id = {APPLICATION_ID}",
        "PRAGMA user_version = 1",
    ):
        db.execute(statement)
