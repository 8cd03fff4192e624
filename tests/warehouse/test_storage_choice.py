"""Only an s3:// URL leads off the machine."""

import pytest

import echoline


def test_the_bare_name_of_a_folder_is_never_taken_for_a_bucket():
    with pytest.raises(echoline.UsageError, match="no s3:// URL"):
        echoline.Warehouse("essays").status()
