"""Reading a provider's key from the environment, and keeping it out of everything written."""

import os
import re
from typing import Any

from terriscan_lib.model.calls import ModelSettings
from terriscan_lib.model.errors import BadInput

USUAL_VARIABLES = {
    "anthropic": "ANTHROPIC_API_KEY",
    "openai": "OPENAI_API_KEY",
    "google": "GOOGLE_API_KEY",
    # A subscription's login on a machine with no browser. Elsewhere the program keeps its own.
    "claude-cli": "CLAUDE_CODE_OAUTH_TOKEN",
}
# git names its settings GIT_CONFIG_KEY_n, and fails if one of them is missing.
SECRET = re.compile(r"(?<!GIT_CONFIG_)KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL", re.IGNORECASE)
"""The names of the variables that no notebook or program is handed."""
# A shorter key could not be removed from a reply without removing ordinary words and numbers,
# and these characters are spelt the same in JSON and in a header.
_KEY = re.compile(r"[A-Za-z0-9._~+/=:-]{8,}")


def variable_of(settings: ModelSettings) -> str | None:
    """The name of the environment variable that holds this model's key, if it has one."""
    return settings.key_variable or USUAL_VARIABLES.get(settings.provider)


class Key:
    """A model's API key, read from the environment. It does not show when printed.

    Raises BadInput if the key is missing or malformed. A local server may need none.
    """

    def __init__(self, settings: ModelSettings) -> None:
        variable = variable_of(settings)
        self.secret = os.environ.get(variable, "").strip() if variable else ""
        if variable and not (self.secret or settings.headless):
            raise BadInput(f"{variable} is not set; put the key for {settings.model} in it")
        if self.secret and not _KEY.fullmatch(self.secret):
            raise BadInput(
                f"{variable} does not hold a key: expected eight or more letters, digits or "
                "dashes, with no spaces or quotes"
            )

    def redact(self, value: Any) -> Any:
        """A JSON value with the key replaced by "[key]", since servers quote it in errors."""
        if isinstance(value, dict):
            return {self.redact(name): self.redact(part) for name, part in value.items()}
        if isinstance(value, list):
            return [self.redact(part) for part in value]
        if isinstance(value, str) and self.secret:
            escaped = self.secret.replace("/", r"\/")
            return value.replace(self.secret, "[key]").replace(escaped, "[key]")
        return value
