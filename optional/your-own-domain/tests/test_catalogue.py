"""What the library's own system promises."""

import pytest

from library.catalogue import Catalogue


def test_a_repeated_operation_id_renews_once():
    catalogue = Catalogue()
    catalogue.renew(1, "a")
    catalogue.renew(1, "a")
    assert catalogue.loans[1].days_left == 16


def test_an_operation_id_belongs_to_one_loan():
    catalogue = Catalogue()
    catalogue.renew(1, "a")
    with pytest.raises(ValueError, match="another loan"):
        catalogue.renew(3, "a")
