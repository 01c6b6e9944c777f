"""The rules of the one write."""

from contextlib import suppress
from dataclasses import replace

import pytest

from library.catalogue import Catalogue
from library.execute import ATTEMPTS, Approval, BlockedError, execute
from library.proposals import Proposal

BREAD = Proposal("Q-1", "M-1", 1)


def approve(proposal, catalogue):
    execute(proposal, Approval(proposal, "librarian"), catalogue)


def test_an_approved_renewal_happens_once_however_often_it_is_executed():
    catalogue = Catalogue()
    approve(BREAD, catalogue)
    approve(BREAD, catalogue)
    assert catalogue.loans[1].days_left == 16, "One request adds 14 days, once."


def test_a_lost_reply_does_not_renew_twice():
    catalogue = Catalogue(lose_a_reply=True)
    approve(BREAD, catalogue)
    assert catalogue.loans[1].days_left == 16, "Each try needs the same operation ID."


def test_a_new_request_is_a_new_renewal():
    catalogue = Catalogue()
    approve(BREAD, catalogue)
    approve(replace(BREAD, request_id="Q-2"), catalogue)
    assert catalogue.loans[1].days_left == 30, "Make the ID from the request's ID."


def test_a_known_operation_id_with_another_loan_is_not_reported_as_done():
    catalogue = Catalogue()
    approve(BREAD, catalogue)
    with suppress(BlockedError, ValueError):
        approve(Proposal("Q-1", "M-2", 3), catalogue)
        pytest.fail("Loan 3 was not renewed. Compare the loan as well as the ID.")
    assert catalogue.loans[3].days_left == 5, "One operation ID renews one loan."


@pytest.mark.parametrize("approval", [None, Approval(Proposal("Q-1", "M-1", 2), "x")])
def test_only_the_approved_proposal_runs(approval):
    catalogue = Catalogue()
    with pytest.raises(BlockedError):
        execute(BREAD, approval, catalogue)
    assert catalogue.loans == Catalogue().loans, "Check first, and write afterwards."


@pytest.mark.parametrize("loan_id", [2, 3, 99])
def test_an_approval_does_not_overrule_the_policy(loan_id):
    catalogue = Catalogue()
    with pytest.raises(BlockedError):
        approve(replace(BREAD, loan_id=loan_id), catalogue)
    assert catalogue.loans == Catalogue().loans, "Check first, and write afterwards."


def test_a_renewal_that_was_made_is_never_reported_as_blocked():
    catalogue = Catalogue()
    approve(BREAD, catalogue)
    catalogue.loans[1] = replace(catalogue.loans[1], reserved_by="M-2")
    approve(BREAD, catalogue)
    assert catalogue.loans[1].days_left == 16


def test_a_silent_catalogue_is_tried_a_few_times_and_then_reported(monkeypatch):
    tries = []

    def silence(*arguments, **named):
        tries.append(arguments)
        assert len(tries) <= ATTEMPTS, "Stop after ATTEMPTS tries."
        raise TimeoutError

    catalogue = Catalogue()
    monkeypatch.setattr(catalogue, "renew", silence)
    with pytest.raises(TimeoutError):
        approve(BREAD, catalogue)
    assert len(tries) == ATTEMPTS, "Try ATTEMPTS times before giving up."
