"""The sentence encoder: a BERT that CTranslate2 runs in int8, filled straight from its weights."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np

from ...core.executors import threads
from ...core.kernel import Floats

_BATCH_PIECES = 1024


class Encoder:
    def __init__(self, folder: Path) -> None:
        # Each query brings its own thread.
        self._network = ctranslate2.Encoder(
            str(folder), compute_type="int8", inter_threads=threads(None), intra_threads=1
        )

    def __call__(self, sentences: Sequence[Sequence[int]]) -> Floats:
        """From each one's pieces to the mean of its last states, at unit length.

        A batch has sentences of one length, so that nothing is padded.
        """
        vectors: dict[int, Floats] = {}
        by_length: dict[int, list[int]] = {}
        for number, pieces in enumerate(sentences):
            by_length.setdefault(len(pieces), []).append(number)
        for length, numbers in by_length.items():
            size = max(1, _BATCH_PIECES // length)
            for batch in (numbers[at : at + size] for at in range(0, len(numbers), size)):
                states = self._network.forward_batch([list(sentences[n]) for n in batch])
                vectors.update(zip(batch, np.array(states.last_hidden_state).mean(1), strict=True))
        stacked = np.array([vectors[number] for number in range(len(sentences))])
        return np.asarray(stacked / np.linalg.norm(stacked, axis=-1, keepdims=True))


def convert(weight: Callable[[str], Floats], config: Mapping[str, Any], folder: Path) -> None:
    from ctranslate2 import specs

    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
    )

    def dense(layer: Any, *names: str) -> None:
        layer.weight = np.concatenate([weight(f"{name}.weight") for name in names])
        layer.bias = np.concatenate([weight(f"{name}.bias") for name in names])

    def norm(layer: Any, name: str) -> None:
        layer.gamma, layer.beta = (weight(f"{name}.LayerNorm.{one}") for one in ("weight", "bias"))

    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = table = weight("embeddings.word_embeddings.weight")
    # Every piece is of the first type, so its vector can go with the positions.
    places, types = (
        weight(f"embeddings.{x}_embeddings.weight") for x in ("position", "token_type")
    )
    encoder.position_encodings.encodings = places + types[0]
    norm(encoder.layernorm_embedding, "embeddings")
    for number, layer in enumerate(encoder.layer):
        name, attention = f"encoder.layer.{number}", layer.self_attention
        dense(
            attention.linear[0], *(f"{name}.attention.self.{x}" for x in ("query", "key", "value"))
        )
        dense(attention.linear[1], f"{name}.attention.output.dense")
        norm(attention.layer_norm, f"{name}.attention.output")
        dense(layer.ffn.linear_0, f"{name}.intermediate.dense")
        dense(layer.ffn.linear_1, f"{name}.output.dense")
        norm(layer.ffn.layer_norm, f"{name}.output")
    model = specs.TransformerEncoderModelSpec(encoder)
    model.config.layer_norm_epsilon, model.config.unk_token = config["layer_norm_eps"], "0"
    model.register_vocabulary(list(map(str, range(len(table)))))
    model.validate()
    model.optimize(quantization="int8")
    model.save(str(folder))
