from pqntt_pease import Pease

from pqntt.models.testing import ModelSuite


class TestPease(ModelSuite):
    model = Pease
