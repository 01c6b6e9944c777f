"""A folder with a work/ in it, and real `resolver` processes that use it."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DRIVER = Path(__file__).with_name("once_only_process.py")
APPROVE = ("approve", "R-0001", "--by", "support-lead")
RESUME = ("resume", "R-0001")
# T-90207's refund. The order's balance has room for six, so it hides no repeat.
ONE_REFUND = [("op-R-0001", "refund", "LK-680392", 1800)]


@dataclass
class Project:
    folder: Path
    code: Path = ROOT / "snapshots" / "end-of-m04"

    def options(self, **variables):
        kept = {k: v for k, v in os.environ.items() if not k.startswith("RESOLVER_")}
        ours = {"PYTHONPATH": str(self.code), "PYTHONDONTWRITEBYTECODE": "1"}
        return {"cwd": self.folder, "env": kept | ours | variables, "encoding": "utf-8"}

    def run(self, *arguments, mode=None, status=0, **variables):
        program = ["-m", "resolver"] if mode is None else [DRIVER, str(mode)]
        done = subprocess.run(
            [sys.executable, *program, *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=120,
            check=False,
            **self.options(**variables),
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert status in (None, done.returncode), done.stdout + done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def at_once(self, commands):
        """Start them all, release them together, and give each (status, stderr)."""
        with ExitStack() as stack:
            pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
            processes = [
                stack.enter_context(
                    subprocess.Popen(
                        [sys.executable, DRIVER, "wait", *command],
                        **pipes,
                        **self.options(),
                    )
                )
                for command in commands
            ]
            assert all(each.stdout.readline() == "ready\n" for each in processes)
            for each in processes:
                each.stdin.close()
            return [(each.wait(120), each.stderr.read()) for each in processes]

    def sql(self, name, statement):
        with closing(sqlite3.connect(self.folder / "work" / name)) as db, db:
            return db.execute(statement).fetchall()

    def changes(self):
        query = "SELECT operation_id, kind, order_id, amount_cents FROM changes"
        return self.sql("shop.db", query)

    def stages(self):
        query = "SELECT stage FROM cases ORDER BY run_id"
        return [stage for (stage,) in self.sql("workflow.db", query)]

    def assert_paid_once(self):
        assert self.changes() == ONE_REFUND
        assert self.sql("shop.db", "SELECT count(*) FROM operations") == [(1,)]
        for name in ("shop.db", "workflow.db"):
            assert self.sql(name, "PRAGMA integrity_check") == [("ok",)]
        case = self.json("trace", "R-0001")["case"]
        assert (case["stage"], case["detail"]) == ("done", "op-R-0001")
        [(run_id, text)] = self.sql("workflow.db", "SELECT run_id, text FROM outbox")
        assert (run_id, text) == ("R-0001", case["proposal"]["message"])
        assert "$18.00" in text
        return case
