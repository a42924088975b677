"""What the regressor and the classifier share beyond the hidden layer."""

from rbfnet._base import RBFBase
from rbfnet._tables import Floats


class RBFPredictor(RBFBase):
    """The output weights, in your own units.

    With ``h = activations(X)`` and ``x`` the encoded inputs, output ``o`` is
    ``intercept_[o] + linear_[o] @ x + h @ (weights_[:, o] + slopes_[:, o] @ x)``.
    """

    @property
    def weights_(self) -> Floats:
        """Each unit's constant: units by outputs."""
        return self._fitted.parameters()["weights"]

    @property
    def slopes_(self) -> Floats:
        """Each unit's slopes: units by outputs by inputs. Zero for constant consequents."""
        slopes = self._fitted.parameters()["slopes"]
        return slopes.reshape(self.n_units_, -1, len(self.encoded_names_))

    @property
    def linear_(self) -> Floats:
        """The linear term: outputs by inputs. Zero unless growth chose one."""
        return self._fitted.parameters()["linear"]

    @property
    def intercept_(self) -> Floats:
        """The constant term of each output."""
        return self._fitted.parameters()["intercept"].reshape(-1)
