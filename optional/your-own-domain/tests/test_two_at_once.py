"""Someone else uses the catalogue while `execute` is at work."""

from dataclasses import replace

import pytest

from library import execute as writing
from library.catalogue import Catalogue
from library.execute import Approval, BlockedError, execute, objection
from library.proposals import Proposal

BREAD = Proposal("Q-1", "M-1", 1)


def reserve(catalogue):
    catalogue.loans[1] = replace(catalogue.loans[1], reserved_by="M-2")


def test_a_renewal_that_lands_just_before_the_check_is_not_blocked(monkeypatch):
    def late_check(proposal, catalogue):
        monkeypatch.undo()
        execute(BREAD, Approval(BREAD, "librarian"), catalogue)  # Another process.
        reserve(catalogue)
        return objection(proposal, catalogue)

    catalogue = Catalogue()
    monkeypatch.setattr(writing, "objection", late_check)
    try:
        execute(BREAD, Approval(BREAD, "librarian"), catalogue)
    except BlockedError:
        pytest.fail("The loan was renewed. Check first, and reconcile afterwards.")
    assert catalogue.loans[1].days_left == 16


def test_a_book_that_is_reserved_just_after_the_check_is_not_renewed(monkeypatch):
    def early_check(proposal, catalogue):
        problem = objection(proposal, catalogue)
        reserve(catalogue)
        return problem

    catalogue = Catalogue()
    monkeypatch.setattr(writing, "objection", early_check)
    with pytest.raises(BlockedError):
        execute(BREAD, Approval(BREAD, "librarian", catalogue.loans[1]), catalogue)
    assert catalogue.loans[1].days_left == 2, "Send approval.loan with the write."


def test_two_requests_that_were_approved_on_the_same_record_renew_once():
    catalogue = Catalogue()
    shown, again = catalogue.loans[1], replace(BREAD, request_id="Q-2")
    execute(BREAD, Approval(BREAD, "one librarian", shown), catalogue)
    with pytest.raises(BlockedError):
        execute(again, Approval(again, "another librarian", shown), catalogue)
    assert catalogue.loans[1].days_left == 16, "Send approval.loan with the write."
