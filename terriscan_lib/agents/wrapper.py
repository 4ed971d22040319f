"""One way to ask any model: recorded, within a budget, and replayable with no key."""

import json
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from pydantic import BaseModel, ValidationError

from terriscan_lib.agents.failures import ModelFailure, NotStored, with_room_to_think
from terriscan_lib.agents.headless import Headless
from terriscan_lib.agents.keys import Key
from terriscan_lib.model.calls import (
    Budget,
    ModelCall,
    ModelSettings,
    Tool,
    describe_tool,
    tools_agree,
)
from terriscan_lib.model.errors import BadInput, explain
from terriscan_lib.store.layout import write_atomically

if TYPE_CHECKING:
    from terriscan_lib.agents.providers import Conversation

Output = TypeVar("Output", bound=BaseModel)


def read_call(path: Path) -> ModelCall:
    """Read the stored record of a model call. Raises BadInput if the file is not one."""
    try:
        return ModelCall.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise BadInput(
            f"{path} is not the record of a model call ({explain(error)}); restore or move it"
        ) from None


class Model:
    """The language model that plays one role. Every call is recorded, and can be replayed.

    Args:
        role: The name under which its calls are recorded, such as "hunter".
        settings: Which model it is, and how to reach it.
        folder: Where each call is stored, as a JSON file.
        budget: The ceiling for every call in `folder`, whatever its role, so that a run which is
            resumed or shared between roles has one allowance.
        live: Whether it may call the provider. If not, it only replays stored replies.
        earlier: Folders of earlier calls, which are replayed and not counted in the budget.

    Attributes:
        calls: The calls that this object has made or replayed, in order.

    Raises:
        BadInput: A live budget limits cost, and `settings` states no prices.
    """

    def __init__(
        self,
        role: str,
        settings: ModelSettings,
        folder: Path | str,
        budget: Budget,
        live: bool,
        *,
        earlier: Iterable[Path | str] = (),
    ) -> None:
        if live and budget.cost is not None and settings.input_price is None:
            raise BadInput(
                f"the budget limits cost, but the prices of {settings.model} are not known; state "
                f"input_price and output_price for the {role}, or limit calls and tokens only"
            )
        self.role, self.settings, self.budget, self.live = role, settings, budget, live
        self.folder = Path(folder)
        self.calls: list[ModelCall] = []
        self._earlier = [Path(path) for path in earlier]
        self._read: dict[Path, ModelCall] = {}

    def ask(
        self, instructions: str, prompt: str, output_type: type[Output], tools: Sequence[Tool] = ()
    ) -> Output:
        """Ask the model, and return its answer. A stored reply is used where there is one.

        Args:
            instructions: The task, sent as the system prompt.
            prompt: The question and its data.
            output_type: The pydantic class of the answer.
            tools: Functions that the model may call, with typed parameters and a docstring. A
                stored reply is used only if they still return what they returned then.

        Raises:
            ModelFailure: There is no answer. The subclass, in `agents.failures`, says why.
            BadInput: A live call lacks its key, program or packages, or the prompt holds the key.
        """
        request = ModelCall(
            role=self.role,
            provider=self.settings.provider,
            configured_model=self.settings.model,
            instructions=instructions,
            prompt=prompt,
            output_schema=output_type.model_json_schema(),
            tools=tuple(describe_tool(tool) for tool in tools),
            started=datetime.now(UTC).isoformat(timespec="microseconds"),
        )
        for call in self._stored(request):
            try:
                output = output_type.model_validate_json(json.dumps(call.answer))
            except ValidationError:
                continue
            if tools_agree(tools, call):
                self.calls.append(call)
                return output
        if not self.live:
            raise NotStored(
                f"no stored reply of {self.settings.model} answers this request of the "
                f"{self.role}; allow a live run with `terriscan go --model`"
            )
        self._ask_live(request, output_type, tools)
        return output_type.model_validate_json(json.dumps(self.calls[-1].answer))

    def left(self) -> Budget:
        """What is left of the budget, after every call that is stored in the folder."""
        calls = self._calls_in(self.folder, "*.json")
        return self.budget.less(try_ for call in calls for try_ in call.tries)

    def _calls_in(self, folder: Path, pattern: str) -> list[ModelCall]:
        paths = list(folder.glob(pattern))
        self._read.update({path: read_call(path) for path in paths if path not in self._read})
        return [self._read[path] for path in paths]

    def _stored(self, request: ModelCall) -> list[ModelCall]:
        """The stored calls that answered this same request, oldest first."""
        wanted = request.request_sha256
        answered = (
            call
            for folder in (self.folder, *self._earlier)
            for call in self._calls_in(folder, f"{wanted[:16]}-*.json")
            if call.accepted is not None and call.request_sha256 == wanted
        )
        return sorted(answered, key=lambda call: call.started)

    def check(self) -> None:
        """Raise BadInput now if a live call would lack its key, program or packages."""
        self._connect(Key(self.settings))

    def _connect(self, key: Key) -> "Conversation | Headless":
        if self.settings.headless:
            return Headless(self.settings, self.left())
        try:
            from terriscan_lib.agents.providers import Conversation

            return Conversation(with_room_to_think(self.settings, self.left()), key, self.left())
        except ImportError:
            raise BadInput(
                'calling a model needs the models extra: in a clone, `pip install ".[models]"`'
            ) from None

    def _ask_live(
        self, request: ModelCall, output_type: type[BaseModel], tools: Sequence[Tool]
    ) -> None:
        key = Key(self.settings)
        if key.redact(request.plain()) != request.plain():
            raise BadInput(f"the prompt of the {self.role} contains the key; take it out")
        conversation = self._connect(key)
        # Find out that the record cannot be kept before paying for it.
        self.folder.mkdir(parents=True, exist_ok=True)
        failure = None
        ending: dict[str, object] = {"failure": "interrupted, or stopped by an error in a tool"}
        try:
            output = conversation.ask(request.instructions, request.prompt, output_type, tools)
            answer = output.model_dump(mode="json", by_alias=True)
            ending = {"accepted": len(conversation.tries) - 1, "answer": answer}
        except ModelFailure as error:
            failure = type(error)(key.redact(f"{self.role}, {self.settings.model}: {error}"))
            ending = {"failure": f"{type(error).__name__}: {error}"}
        finally:
            call = request.replace(tries=conversation.tries, **ending)
            call = ModelCall.model_validate(key.redact(call.plain()))
            write_atomically(self.folder / call.file, call.to_bytes())
            self.calls.append(call)
        # Raised out here so that it carries no chain of the provider's errors, which quote keys.
        if failure:
            raise failure
