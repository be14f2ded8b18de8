"""Three APIs behind one signature, each called through its official client."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from anthropic import Anthropic
from openai import OpenAI

KEY = "not-a-real-key"
MAX_TOKENS = 24

Messages = list[Any]


@dataclass
class Reply:
    text: str
    prompt_tokens: int
    """The whole prompt, cached or not, as the server counted it."""
    cached_tokens: int


def chat_completions(url: str, messages: Messages, stream: bool) -> Reply:
    api = OpenAI(base_url=f"{url}/v1", api_key=KEY).chat.completions
    request: dict[str, Any] = {
        "model": "smol",
        "messages": messages,
        "max_tokens": MAX_TOKENS,
    }
    if stream:
        with api.stream(**request, stream_options={"include_usage": True}) as events:
            reply = events.until_done().current_completion_snapshot
    else:
        reply = api.create(**request)
    usage = reply.usage
    assert usage and usage.prompt_tokens_details
    cached = usage.prompt_tokens_details.cached_tokens or 0
    return Reply(reply.choices[0].message.content or "", usage.prompt_tokens, cached)


def responses(url: str, messages: Messages, stream: bool) -> Reply:
    api = OpenAI(base_url=f"{url}/v1", api_key=KEY).responses
    items: Messages = [{"type": "message", **message} for message in messages]
    request: dict[str, Any] = {
        "model": "smol",
        "input": items,
        "max_output_tokens": MAX_TOKENS,
    }
    if stream:
        events = list(api.create(**request, stream=True))
        text = "".join(e.delta for e in events if e.type == "response.output_text.delta")
        usage = next(e.response.usage for e in events if e.type == "response.completed")
    else:
        reply = api.create(**request)
        text, usage = reply.output_text, reply.usage
    assert usage
    return Reply(text, usage.input_tokens, usage.input_tokens_details.cached_tokens)


def anthropic_messages(url: str, messages: Messages, stream: bool) -> Reply:
    api = Anthropic(base_url=url, api_key=KEY).messages
    request: dict[str, Any] = {
        "model": "smol",
        "messages": messages,
        "max_tokens": MAX_TOKENS,
    }
    if stream:
        with api.stream(**request) as events:
            reply = events.get_final_message()
    else:
        reply = api.create(**request)
    text = "".join(block.text for block in reply.content if block.type == "text")
    cached = reply.usage.cache_read_input_tokens or 0
    return Reply(text, reply.usage.input_tokens + cached, cached)


def count_tokens(url: str, messages: Messages) -> int:
    api = Anthropic(base_url=url, api_key=KEY).messages
    return api.count_tokens(model="smol", messages=messages).input_tokens


Api = Callable[[str, Messages, bool], Reply]
APIS: list[Api] = [chat_completions, responses, anthropic_messages]
